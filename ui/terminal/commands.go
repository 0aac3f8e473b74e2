package terminal

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/plain"
	"perch/internal/settings"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
)

// clipboardTimeout is how long another program gets to hand over what it copied.
const clipboardTimeout = 5 * time.Second

// A command is an entry of the menu. Its first chord is the one shown there.
type command struct {
	label  string
	run    func()
	chords []*desktop.CustomShortcut
	off    bool
}

// commands returns the menu's groups.
func (p *pane) commands() [][]command {
	on := func(chords ...*desktop.CustomShortcut) []*desktop.CustomShortcut { return chords }
	with := func(modifier fyne.KeyModifier, key fyne.KeyName) *desktop.CustomShortcut {
		return &desktop.CustomShortcut{KeyName: key, Modifier: modifier}
	}
	// Zoom needs no Shift, because Ctrl+Shift+minus is Ctrl+_, which is undo in Claude Code and in shells.
	const usual = fyne.KeyModifierShortcutDefault
	g, deaf := p.grid, p.grid.viewer == nil
	return [][]command{{
		{"Copy", g.copySelection, on(kit.Chord(fyne.KeyC), with(fyne.KeyModifierControl, fyne.KeyInsert)), !g.selection.any()},
		{"Paste", p.pasteClipboard, on(kit.Chord(fyne.KeyV), with(fyne.KeyModifierShift, fyne.KeyInsert)), deaf},
		{"Select all", g.selectAll, on(kit.Chord(fyne.KeyA)), false},
	}, {
		{"Find", func() { p.setFinding(true) }, on(kit.Chord(fyne.KeyF)), false},
		{"Clear scrollback", g.clearScrollback, on(kit.Chord(fyne.KeyK)), deaf},
	}, {
		{"Larger text", func() { p.zoom(1) }, on(with(usual, fyne.KeyEqual), with(usual, fyne.KeyPlus), kit.Chord(fyne.KeyEqual), kit.Chord(fyne.KeyPlus)), false},
		{"Smaller text", func() { p.zoom(-1) }, on(with(usual, fyne.KeyMinus)), false},
		{"Normal text", func() { p.zoom(0) }, on(with(usual, fyne.Key0), kit.Chord(fyne.Key0)), false},
	}, {
		{"Restart session", p.restart, on(kit.Chord(fyne.KeyR)), !p.hasEnded()},
		{"Close window", p.dismiss, on(kit.Chord(fyne.KeyW)), false},
	}}
}

// shortcut keeps even the chord of a command that is off from the program: Ctrl+Shift+C must never interrupt.
func (p *pane) shortcut(chord *desktop.CustomShortcut) bool {
	for _, c := range slices.Concat(p.commands()...) {
		if slices.ContainsFunc(c.chords, func(own *desktop.CustomShortcut) bool { return *own == *chord }) {
			if !c.off {
				c.run()
			}
			return true
		}
	}
	return false
}

func (p *pane) showMenu(at fyne.Position) {
	var items []*fyne.MenuItem
	if url := p.grid.pointer.url; url != "" {
		items = append(items,
			fyne.NewMenuItem("Open link", func() { p.openLink(url) }),
			fyne.NewMenuItem("Copy link", func() { p.host.clipboard.SetContent(url) }),
		)
	}
	for _, group := range p.commands() {
		if len(items) > 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		for _, c := range group {
			items = append(items, &fyne.MenuItem{Label: c.label, Action: c.run, Shortcut: c.chords[0], Disabled: c.off})
		}
	}
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), p.grid.canvas, at)
}

func (p *pane) restart()      { p.attempt("restart", p.host.Restart) }
func (p *pane) closeSession() { p.attempt("close the session", p.host.Close) }

func (p *pane) openLink(url string) {
	p.attempt("open the link", func(_ context.Context, id sessions.ID) error { return p.host.OpenLink(id, url) })
}

// hoverLink shows where a link leads, which its text need not say.
func (p *pane) hoverLink(url string) {
	key := "Ctrl"
	if p.host.goos == "darwin" {
		key = "Cmd"
	}
	if p.hovered = ""; url != "" {
		p.hovered = key + "+click opens " + plain.Line(url, maxDetail)
	}
	p.showDetail()
}

// zoom changes the size of text in every terminal by a step. Zero restores it.
func (p *pane) zoom(step float64) {
	p.attempt("change the size of text", func(context.Context, sessions.ID) error {
		return p.host.UpdateSettings(func(s *settings.Settings) {
			s.Terminal.FontSize = min(max(s.Terminal.FontSize+step, settings.MinFontSize), settings.MaxFontSize)
			if step == 0 {
				s.Terminal.FontSize = settings.Default().Terminal.FontSize
			}
		})
	})
}

// pasteClipboard pastes an image as the path of a file, which Claude Code attaches without any clipboard tool.
func (p *pane) pasteClipboard() {
	if text := p.host.clipboard.Content(); text != "" {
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
