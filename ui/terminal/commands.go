package terminal

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/popup"
)

// commands returns the menu's groups.
func (p *pane) commands() []kit.Commands {
	on := func(chords ...*desktop.CustomShortcut) []*desktop.CustomShortcut { return chords }
	with := func(modifier fyne.KeyModifier, key fyne.KeyName) *desktop.CustomShortcut {
		return &desktop.CustomShortcut{KeyName: key, Modifier: modifier}
	}
	// Sizing text needs no Shift, because Ctrl+Shift+minus is Ctrl+_, which is undo in Claude Code and in shells.
	const usual = fyne.KeyModifierShortcutDefault
	g, deaf := p.grid, p.grid.program == nil
	return []kit.Commands{{
		{Label: "Copy", Run: g.copySelection, Chords: on(kit.Chord(fyne.KeyC), with(fyne.KeyModifierControl, fyne.KeyInsert)), Disabled: !g.selection.any()},
		{Label: "Paste", Run: p.pasteClipboard, Chords: on(kit.Chord(fyne.KeyV), with(fyne.KeyModifierShift, fyne.KeyInsert)), Disabled: deaf},
		{Label: "Select all", Run: g.selectAll, Chords: kit.On(fyne.KeyA)},
	}, {
		{Label: "Find", Run: p.find, Chords: kit.On(fyne.KeyF)},
		{Label: "Clear scrollback", Run: g.clearScrollback, Chords: kit.On(fyne.KeyK), Disabled: deaf},
	}, {
		{Label: "Larger text", Run: func() { p.scaleText(1) }, Chords: on(with(usual, fyne.KeyEqual), with(usual, fyne.KeyPlus), kit.Chord(fyne.KeyEqual), kit.Chord(fyne.KeyPlus))},
		{Label: "Smaller text", Run: func() { p.scaleText(-1) }, Chords: on(with(usual, fyne.KeyMinus))},
		{Label: "Normal text", Run: func() { p.scaleText(0) }, Chords: on(with(usual, fyne.Key0), kit.Chord(fyne.Key0))},
	}}
}

func (p *pane) shortcut(chord *desktop.CustomShortcut) bool { return p.holder.table().Press(chord) }

func (p *pane) showMenu() {
	var items []popup.Item
	if url := p.grid.pointer.url; url != "" {
		items = []popup.Item{
			{Label: "Open link", Run: func() { p.openLink(url) }},
			{Label: "Copy link", Run: func() { p.host.clipboard.SetContent(url) }},
		}
	}
	own := p.holder.menu()
	for _, group := range append(p.commands(), p.host.SessionTable(p.session.ID).Without(own), own) {
		for i, c := range group.Enabled() {
			items = append(items, popup.Item{Label: c.Label, Keys: c.Keys(), Run: c.Run, Separator: (i == 0 || c.BeginsGroup) && len(items) > 0})
		}
	}
	p.host.menu(items, p.holder.raise)
}

func (p *pane) restart() { p.host.Restart(p.session.ID) }

func (p *pane) runAgain() {
	p.attempt("run", func(ctx context.Context, id sessions.ID) error {
		_, err := api.Run.Call(ctx, p.host.Machine, id)
		return err
	})
}

func (p *pane) skipSetup() {
	p.attempt("start", func(ctx context.Context, id sessions.ID) error { return api.SkipSetup.Call(ctx, p.host.Machine, id) })
}

func (p *pane) closeSession() {
	p.attempt("close the session", func(ctx context.Context, id sessions.ID) error { return api.Close.Call(ctx, p.host.Machine, id) })
}

func (p *pane) openLink(url string) {
	p.attempt("open the link", func(ctx context.Context, id sessions.ID) error {
		return api.OpenLink.Call(ctx, p.host.Machine, service.Link{Session: id, URL: url})
	})
}

// hoverLink shows where a link leads, which its text need not say.
func (p *pane) hoverLink(url string) {
	key := "Ctrl"
	if p.host.goos == "darwin" {
		key = "Cmd"
	}
	p.hovered = ""
	if url != "" {
		p.hovered = key + "+click opens " + plain.Line(url, maxDetail)
	}
	p.showDetail()
}

// scaleText changes the size of text in every terminal by a step. Zero restores it.
func (p *pane) scaleText(step float64) {
	p.attempt("change the size of text", func(context.Context, sessions.ID) error {
		return p.host.Settings.Update(func(s *settings.Settings) {
			s.Terminal.FontSize = min(max(s.Terminal.FontSize+step, settings.MinFontSize), settings.MaxFontSize)
			if step == 0 {
				s.Terminal.FontSize = settings.Default().Terminal.FontSize
			}
		})
	})
}
