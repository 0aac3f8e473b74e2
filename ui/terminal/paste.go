package terminal

import (
	"context"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
)

// clipboardTimeout is how long another program gets to hand over what it copied.
const clipboardTimeout = 5 * time.Second

// pasteClipboard pastes an image as the path of a file, which Claude Code attaches without any clipboard tool.
func (p *pane) pasteClipboard() {
	// xclip answers a request for text with whatever it holds, a PNG included.
	if text := p.host.clipboard.Content(); text != "" && utf8.ValidString(text) {
		p.grid.paste(text)
		return
	}
	p.pasteFrom(func(ctx context.Context, id sessions.ID) (string, error) {
		png, err := p.host.image(ctx)
		if err != nil || len(png) == 0 {
			return "", err
		}
		path, err := p.host.SavePastedImage(id, png)
		return quotePaths([]string{path}, p.host.goos), err
	})
}

func (p *pane) pastePrimary() {
	p.pasteFrom(func(ctx context.Context, _ sessions.ID) (string, error) { return native.Primary(ctx) })
}

// pasteFrom pastes text that takes a while to fetch.
func (p *pane) pasteFrom(fetch func(context.Context, sessions.ID) (string, error)) {
	p.attempt("paste", func(ctx context.Context, id sessions.ID) error {
		ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
		defer cancel()
		text, err := fetch(ctx, id)
		if err == nil {
			kit.DoAndWait(p.life, func() { p.grid.paste(text) })
		}
		return err
	})
}

func (p *pane) drop(files []fyne.URI) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.FromSlash(file.Path())
	}
	p.grid.paste(quotePaths(paths, p.host.goos))
}

// quotePaths writes paths as words of a command line on the system goos, each followed
// by a space. Paths with control characters are left out: a paste cannot carry them.
func quotePaths(paths []string, goos string) string {
	var line strings.Builder
	for _, path := range paths {
		if !strings.ContainsFunc(path, unicode.IsControl) {
			line.WriteString(quotePath(path, goos) + " ")
		}
	}
	return line.String()
}

// quotePath prefers backslashes to quotes, as Claude Code attaches several images only in that form.
func quotePath(path, goos string) string {
	special := func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+:@", r)
	}
	if goos == "windows" {
		if strings.ContainsFunc(strings.ReplaceAll(path, `\`, ""), special) {
			return `"` + path + `"`
		}
		return path
	}
	var word strings.Builder
	for _, r := range path {
		if special(r) {
			word.WriteByte('\\')
		}
		word.WriteRune(r)
	}
	return word.String()
}
