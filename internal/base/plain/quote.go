package plain

import (
	"regexp"
	"strings"
)

// Quote sets other people's text apart in a prompt. It marks every line, so there is no closing mark to forge.
func Quote(text string) string {
	var quotation strings.Builder
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		quotation.WriteString("> " + Inline(line) + "\n")
	}
	return quotation.String()
}

// Inline makes text fit for one line of a prompt. What would be invisible, or break the line,
// is spelled out. An @ is escaped where Claude would attach the file that it names.
func Inline(text string) string {
	if !strings.Contains(text, "@") {
		return Visible(text)
	}
	return Visible(regexp.MustCompile(`\w?@`).ReplaceAllStringFunc(text, func(match string) string {
		if match == "@" {
			return `\@`
		}
		return match
	}))
}
