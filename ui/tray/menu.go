package tray

import (
	"runtime"
	"slices"

	"fyne.io/systray"

	"perch/internal/latest"
	"perch/ui/kit"
	"perch/ui/present"
)

// line is an item of the menu.
type line struct {
	label    string
	kind     lineKind
	checked  bool
	children []line
	// run is nil for a line that can only be read.
	run func()
}

type lineKind int

const (
	command lineKind = iota
	toggle
	rule
)

func (t *Tray) lines(entries []present.Entry, app present.App) (lines []line) {
	do := t.commands
	for _, entry := range entries {
		lines = append(lines, line{label: entry.Label, run: func() { do.Open(entry.ID) }})
	}
	if len(entries) == 0 {
		lines = append(lines, line{label: "No sessions"})
	}
	return append(lines,
		line{kind: rule},
		line{label: "New session", run: do.NewSession},
		line{label: "Show sidebar", run: t.sidebar.Show},
		line{kind: rule},
		line{label: "Do not disturb", kind: toggle, checked: app.DoNotDisturb, run: func() { do.SetDoNotDisturb(!app.DoNotDisturb) }},
		line{kind: rule},
		line{label: "Quit", run: do.Quit},
	)
}

// slot is an item that the tray has, with the line that it now stands for.
type slot struct {
	item     *systray.MenuItem
	line     latest.Value[line]
	children []*slot
}

// showLines relabels the menu where it can. Rebuilding it would void a click on an open menu.
func (t *Tray) showLines(lines []line) {
	if !fits(t.slots, lines) {
		systray.ResetMenu()
		t.slots = nil
		for _, l := range lines {
			t.slots = append(t.slots, newSlot(nil, l))
		}
	}
	for i, l := range lines {
		t.slots[i].set(l)
	}
}

func fits(slots []*slot, lines []line) bool {
	return slices.EqualFunc(slots, lines, func(s *slot, l line) bool {
		return s.line.Get().kind == l.kind && fits(s.children, l.children)
	})
}

func newSlot(parent *systray.MenuItem, l line) *slot {
	s, label := &slot{}, literal(runtime.GOOS, l.label)
	s.line.Set(l)
	switch {
	case l.kind == rule:
		systray.AddSeparator()
		return s
	case l.kind == toggle:
		s.item = systray.AddMenuItemCheckbox(label, "", l.checked)
	case parent != nil:
		s.item = parent.AddSubMenuItem(label, "")
	default:
		s.item = systray.AddMenuItem(label, "")
	}
	for _, child := range l.children {
		s.children = append(s.children, newSlot(s.item, child))
	}
	clicks := s.item.ClickedCh // closed by ResetMenu
	go func() {
		for range clicks {
			if run := s.line.Get().run; run != nil {
				kit.Do(run)
			}
		}
	}()
	return s
}

func (s *slot) set(to line) {
	if to.kind == rule {
		return
	}
	before := s.line.Get()
	if s.line.Set(to); to.label != before.label {
		s.item.SetTitle(literal(runtime.GOOS, to.label))
	}
	switch {
	case to.checked && !before.checked:
		s.item.Check()
	case !to.checked && before.checked:
		s.item.Uncheck()
	}
	switch idle := to.run == nil && to.children == nil; {
	case idle && !s.item.Disabled():
		s.item.Disable()
	case !idle && s.item.Disabled():
		s.item.Enable()
	}
	for i, child := range to.children {
		s.children[i].set(child)
	}
}
