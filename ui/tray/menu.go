package tray

import (
	"runtime"
	"slices"

	"fyne.io/systray"

	"perch/internal/base/latest"
	"perch/ui/kit"
	"perch/ui/present"
)

// rule is the line that separates groups of commands.
func rule() present.Command { return present.Command{} }

func isRule(c present.Command) bool { return c.Label == "" }

func (t *Tray) lines(entries []present.Entry, app present.App) (lines []present.Command) {
	do := t.commands
	for _, entry := range entries {
		lines = append(lines, present.Command{Label: entry.Label, Run: func() { do.Open(entry.ID) }})
	}
	for _, s := range app.Outside {
		if s.State.Waiting() {
			lines = append(lines, present.Command{Label: present.OutsideEntry(s), Run: t.sidebar.Show})
		}
	}
	if len(lines) == 0 {
		lines = append(lines, present.Command{Label: "No sessions"})
	}
	return slices.Concat(lines,
		[]present.Command{rule(), {Label: "New session", Run: do.NewSession}},
		app.Reopenings(do),
		[]present.Command{
			{Label: "Show sidebar", Run: t.sidebar.Show}, {Label: "Open the hub", Run: do.ShowHub},
			{Label: "Search…", Run: do.ShowPalette}, {Label: "Settings…", Run: do.ShowSettings}, rule(),
		},
		app.Commands(do),
		[]present.Command{rule(), {Label: "Quit", Run: do.Quit}},
	)
}

// slot is an item that the tray has, with the line that it now stands for.
type slot struct {
	item *systray.MenuItem
	line latest.Value[present.Command]
}

// showLines relabels the menu where it can. Rebuilding it would void a click on an open menu.
func (t *Tray) showLines(lines []present.Command) {
	if !slices.EqualFunc(t.slots, lines, (*slot).suits) {
		systray.ResetMenu()
		t.slots = nil
		for _, line := range lines {
			t.slots = append(t.slots, newSlot(line))
		}
	}
	for i, line := range lines {
		if !isRule(line) {
			t.slots[i].set(line)
		}
	}
}

func newSlot(line present.Command) *slot {
	s, label := &slot{}, literal(runtime.GOOS, line.Label)
	s.line.Set(line)
	switch {
	case isRule(line):
		systray.AddSeparator()
		return s
	case line.Switch:
		s.item = systray.AddMenuItemCheckbox(label, "", line.On)
	default:
		s.item = systray.AddMenuItem(label, "")
	}
	clicks := s.item.ClickedCh // closed by ResetMenu
	go func() {
		for range clicks {
			if run := s.line.Get().Run; run != nil {
				kit.Do(run)
			}
		}
	}()
	return s
}

func (s *slot) suits(line present.Command) bool {
	now := s.line.Get()
	return isRule(now) == isRule(line) && now.Switch == line.Switch
}

func (s *slot) set(to present.Command) {
	before := s.line.Get()
	s.line.Set(to)
	if to.Label != before.Label {
		s.item.SetTitle(literal(runtime.GOOS, to.Label))
	}
	switch {
	case to.On && !before.On:
		s.item.Check()
	case !to.On && before.On:
		s.item.Uncheck()
	}
	switch {
	case to.Run == nil && !s.item.Disabled():
		s.item.Disable()
	case to.Run != nil && s.item.Disabled():
		s.item.Enable()
	}
}
