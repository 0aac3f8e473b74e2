package vt

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxTitle  = 1024 // bytes
	maxTitles = 10
	maxLink   = 2048 // bytes

	pushTitle = 22
	popTitle  = 23
)

func (t *Terminal) osc(s *sequence) {
	name, body, _ := bytes.Cut(s.data, []byte(";"))
	switch string(name) {
	case "0", "2":
		t.title = shortText(body)
	case "4":
		t.answerPalette(string(body), s.terminator())
	case "8":
		t.setLink(body)
	case "9":
		if !isConEmuCommand(body) {
			t.notify(nil, body)
		}
	case "10", "11", "12":
		t.answerColors(int(name[1]-'0'), string(body), s.terminator())
	case "52":
		t.copyToClipboard(body)
	case "777":
		if text, ok := bytes.CutPrefix(body, []byte("notify;")); ok {
			title, body, _ := bytes.Cut(text, []byte(";"))
			t.notify(title, body)
		}
	case "7501":
		t.report(string(body), s.terminator())
	}
}

// printable drops invalid UTF-8 and C1 controls, so that the text is safe to
// show and to send to another terminal.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar {
			return -1
		}
		return r
	}, string(text))
}

func shortText(text []byte) string { return printable(text[:min(len(text), maxTitle)]) }

// isConEmuCommand reports whether the body of an OSC 9 is one of ConEmu's
// numbered commands, such as "4;1;50" for progress, and so no notification.
func isConEmuCommand(body []byte) bool {
	const lastCommand = 12
	name, _, _ := bytes.Cut(body, []byte(";"))
	n, err := strconv.Atoi(string(name))
	return err == nil && n >= 1 && n <= lastCommand
}

func (t *Terminal) notify(rawTitle, rawBody []byte) {
	title, body := shortText(rawTitle), shortText(rawBody)
	if t.opts.Notify != nil && strings.TrimSpace(title+body) != "" {
		t.opts.Notify(title, body)
	}
}

// setLink is OSC 8. A link that is too long is dropped, as part of one would
// lead somewhere else.
func (t *Terminal) setLink(body []byte) {
	_, url, _ := bytes.Cut(body, []byte(";"))
	if len(url) > maxLink {
		url = nil
	}
	t.setPenExtra(extra{underline: t.penExtra().underline, link: printable(url)})
}

func (t *Terminal) copyToClipboard(body []byte) {
	if t.opts.Clipboard == nil {
		return
	}
	_, encoded, _ := bytes.Cut(body, []byte(";"))
	// A request to read is "?", which does not decode.
	text, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(encoded, "="))
	if err == nil && len(text) > 0 {
		t.opts.Clipboard(strings.ToValidUTF8(string(text), "\uFFFD"))
	}
}

func (t *Terminal) report(body, terminator string) {
	switch {
	case t.opts.Report == nil:
	case body == "?":
		t.reply("\x1b]7501;?" + terminator)
	default:
		t.opts.Report(body)
	}
}

// windowOperation is XTWINOPS. Programs can neither move nor resize the
// window, nor read its title, which would let output type into a shell.
func (t *Terminal) windowOperation(s *sequence) {
	const reportSize, iconOnly = 18, 1
	switch op, n := s.param(0), len(t.titles); {
	case op == reportSize:
		t.replyf("\x1b[8;%d;%dt", t.rows, t.cols)
	case s.param(1) == iconOnly:
	case op == pushTitle && n < maxTitles:
		t.titles = append(t.titles, t.title)
	case op == popTitle && n > 0:
		t.title, t.titles = t.titles[n-1], t.titles[:n-1]
	}
}
