package terminal

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

// A buttonRow has a button for each of some commands, side by side.
type buttonRow struct {
	*fyne.Container
	commands kit.Commands
	buttons  []*kit.Button
}

func newButtonRow() *buttonRow {
	r := &buttonRow{}
	r.Container = kit.Panel(r.place)
	return r
}

// set keeps the buttons while their labels stay the same, so that none is replaced during a click.
func (r *buttonRow) set(commands kit.Commands) {
	same := slices.EqualFunc(commands, r.commands, func(a, b kit.Command) bool { return a.Label == b.Label })
	r.commands = commands
	if same {
		return
	}
	r.buttons, r.Objects = nil, nil
	for i, c := range commands {
		button := kit.NewButton(c.Label, func() { r.commands[i].Run() })
		r.buttons, r.Objects = append(r.buttons, button), append(r.Objects, button)
	}
	r.Refresh()
}

func (r *buttonRow) width() (width float32) {
	for _, b := range r.buttons {
		width += b.MinSize().Width + gap
	}
	return max(width-gap, 0)
}

func (r *buttonRow) place(size fyne.Size) {
	var x float32
	for _, b := range r.buttons {
		kit.Put(b, x, 0, b.MinSize().Width, size.Height)
		x += b.Size().Width + gap
	}
}
