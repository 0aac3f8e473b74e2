package terminal

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/plain"
	"perch/internal/settings"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/popup"
)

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
	g, deaf := p.grid, p.grid.program == nil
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
		{"Close window", p.holder.Close, on(kit.Chord(fyne.KeyW)), false},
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

func (p *pane) showMenu() {
	var items []popup.Item
	if url := p.grid.pointer.url; url != "" {
		items = []popup.Item{
			{Label: "Open link", Run: func() { p.openLink(url) }},
			{Label: "Copy link", Run: func() { p.host.clipboard.SetContent(url) }},
		}
	}
	for _, group := range p.commands() {
		for i, c := range slices.DeleteFunc(group, func(c command) bool { return c.off }) {
			items = append(items, popup.Item{Label: c.label, Keys: chordLabel(c.chords[0]), Run: c.run, Apart: i == 0 && len(items) > 0})
		}
	}
	p.host.menu(items, p.holder.raise)
}

func chordLabel(chord *desktop.CustomShortcut) string {
	if chord.Modifier == fyne.KeyModifierControl {
		return "Ctrl+" + string(chord.KeyName)
	}
	return kit.ChordLabel(chord.KeyName)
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
