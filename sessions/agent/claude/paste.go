package claude

import (
	"regexp"
	"strings"
	"unicode"

	"perch/sessions/agent"
)

const (
	// Claude folds a paste with more than this in it, and gives it to the model as a quotation.
	pieceBytes, pieceLineBreaks = 600, 2
	// maxInPieces is the longest prompt that Claude's input box can hold unfolded and stay quick.
	maxInPieces = 100_000
)

// pastes returns what to paste so that Claude takes p as it was meant.
func pastes(p agent.Prompt) []string {
	text := p.Text
	// Enter is a line break after a backslash, and a choice of file after an @. A lone ? opens the help.
	if lastWord := text[strings.LastIndexAny(text, " \t\n")+1:]; strings.HasSuffix(text, `\`) || strings.HasPrefix(lastWord, "@") || text == "?" {
		text += " "
	}
	switch {
	case p.Shell:
		text = "!" + text
	case agent.LooksLikeShell(text) && text[0] != ' ':
		text = " " + text
	}
	if len(text) > maxInPieces {
		return []string{text}
	}
	return pieces(text)
}

// pieces cuts text into pastes that Claude puts in its box as they are.
func pieces(text string) (list []string) {
	// Claude swaps a paste that names an image for the image, and out of turn.
	image := map[int]bool{}
	for _, match := range regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|bmp)\b`).FindAllStringIndex(text, -1) {
		image[match[0]+1] = true
	}
	start, size, breaks := 0, 0, 0
	for i, r := range text {
		// Older versions enter shell mode at a ! that begins any paste.
		if image[i] || r == '\n' && breaks == pieceLineBreaks || size >= pieceBytes && r != '!' {
			list, start, size, breaks = append(list, text[start:i]), i, 0, 0
		}
		size += len(withoutTabs(string(r)))
		if r == '\n' {
			breaks++
		}
	}
	return append(list, text[start:])
}

// withoutTabs is what Claude's input box makes of text. No key or paste puts a tab there.
func withoutTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

// tabsNote gives the model a prompt with its tabs, if it has any. Claude removes invisible characters for safety, so this does too.
func tabsNote(text string) string {
	if !strings.Contains(text, "\t") {
		return ""
	}
	return "The input box replaced each tab in the user's message with four spaces. This is the same message with its tabs:\n\n" +
		strings.Map(func(r rune) rune {
			if agent.Invisible(r) && !unicode.IsSpace(r) {
				return -1
			}
			return r
		}, text)
}

// changes words how the prompt that Claude got differs from the one that was sent.
func changes(sent, got string) string {
	var list []string
	if strings.Contains(sent, "\t") && !strings.Contains(got, "\t") {
		sent, list = withoutTabs(sent), append(list, "Claude Code turns each tab into four spaces")
	}
	if !strings.Contains(got, strings.TrimSpace(sent)) {
		list = append(list, "Claude Code changed some characters, as it does with invisible ones and accents")
	}
	return strings.Join(list, "; ")
}

// letters returns the part of text that Claude keeps as it is, whatever it does to spaces, accents and symbols.
func letters(text string) string {
	var kept []byte
	plainLast := false
	for _, r := range strings.ToLower(text) {
		if plainLast && unicode.IsMark(r) {
			kept = kept[:len(kept)-1]
		}
		plainLast = r >= 'a' && r <= 'z' || r >= '0' && r <= '9'
		if plainLast {
			kept = append(kept, byte(r))
		}
	}
	return string(kept)
}

// inOrder reports whether text has each of the letters, in that order.
func inOrder(letters, text string) bool {
	text = strings.ToLower(text)
	for _, r := range letters {
		_, rest, found := strings.Cut(text, string(r))
		text = rest
		if !found {
			return false
		}
	}
	return true
}

// begins reports whether a prompt that Claude announces has the beginning of one that was sent.
// It must be exact once the user has typed, as the prompt may then be theirs.
func begins(announced, sent string, exact bool) bool {
	const enough = 1000
	if start := withoutTabs(strings.TrimSpace(sent)); exact {
		return strings.Contains(announced, start[:min(len(start), enough)])
	}
	start := letters(sent)
	return inOrder(start[:min(len(start), enough)], announced)
}
