package terminal

import (
	"cmp"

	"fyne.io/fyne/v2"

	"perch/internal/service"
	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

// A stepButton is a session's main button: its next step, beside an arrow that lists the others.
type stepButton struct {
	*fyne.Container
	main, arrow *kit.Button
}

func newStepButton() *stepButton {
	b := &stepButton{main: kit.NewButton("", nil), arrow: kit.NewButton("More steps", nil)}
	b.arrow.Abbreviate(glyph.Down)
	b.Container = kit.Panel(b.place)
	b.Hidden = true
	return b
}

// set keeps the button while its label stays the same, so that a click never takes a step other than the one that was pressed.
func (b *stepButton) set(label string, primary bool, take, list func()) {
	if label != b.main.String() {
		b.main = kit.NewButton(label, nil)
		b.Objects = []fyne.CanvasObject{b.main, b.arrow}
		b.Refresh()
	}
	b.main.OnClick, b.arrow.OnClick = take, list
	b.main.SetPrimary(primary)
	b.arrow.SetPrimary(primary)
}

// width is zero while there is no step.
func (b *stepButton) width() float32 {
	if b.main.String() == "" {
		return 0
	}
	return b.main.MinSize().Width + 1 + b.arrow.MinSize().Width
}

func (b *stepButton) place(size fyne.Size) {
	arrow := b.arrow.MinSize().Width
	kit.Put(b.main, 0, 0, size.Width-arrow-1, size.Height)
	kit.Put(b.arrow, size.Width-arrow, 0, arrow, size.Height)
}

// showStep stands out only when the next step is due. Otherwise the button has the first that is possible.
func (v *View) showStep(s sessions.Session) {
	host := v.windows.host
	progress := host.Machine.Progress(s.ID)
	step := progress.Next
	var items []popup.Item
	for _, other := range service.Steps() {
		if progress.Possible[other] {
			step = cmp.Or(step, other)
			items = append(items, popup.Item{Label: present.StepName(other), Run: func() { host.TakeStep(s.ID, other) }})
		}
	}
	v.agent.header.step.set(present.StepName(step), progress.Next != "" && !s.Occupied(),
		func() { host.TakeStep(s.ID, step) }, func() { host.menu(items, v.owner.Raise) })
}
