package terminal

import (
	"path/filepath"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/kit"
)

func (p *pane) pasteClipboard() { p.paste(kit.Clipboard) }
func (p *pane) pastePrimary()   { p.paste(kit.Primary) }

// paste pastes an image as the path of a file, which Claude Code attaches without any clipboard tool.
func (p *pane) paste(from kit.Selection) {
	id := p.session.ID
	p.grid.input.AddAsync(func() func() {
		copied, err := p.host.read(p.ctx, from)
		if err == nil && len(copied.PNG) > 0 {
			var path string
			path, err = api.SaveImage.Call(p.ctx, p.host.Machine, service.Image{Session: id, PNG: copied.PNG})
			copied.Text = quotePaths([]string{path}, p.host.systemOf(id))
		}
		return func() { p.pasteResult("paste", copied.Text, err) }
	})
}

func (p *pane) drop(files []fyne.URI) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.FromSlash(file.Path())
	}
	id := p.session.ID
	if qualified.Machine(id) == "" {
		p.grid.input.Add(func() { p.grid.paste(quotePaths(paths, p.host.goos)) })
		return
	}
	p.grid.input.AddAsync(func() func() {
		copies, err := api.DropFiles.Call(p.ctx, p.host.Machine, service.Dropping{Session: id, Paths: paths})
		return func() { p.pasteResult("copy that over", quotePaths(copies, p.host.systemOf(id)), err) }
	})
}

func (p *pane) pasteResult(what, text string, err error) {
	switch {
	case p.ctx.Err() != nil:
	case err != nil:
		p.showError(what, err)
	default:
		p.grid.paste(text)
	}
}

// systemOf returns the system whose quoting a session takes. Another machine always has a Unix shell.
func (h *host) systemOf(id sessions.ID) string {
	if qualified.Machine(id) != "" {
		return "linux"
	}
	return h.goos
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
