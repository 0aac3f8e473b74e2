package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/ui/glyph"
)

// EmptyState is shown in place of missing content: it says why, and offers the next step.
type EmptyState struct {
	*fyne.Container
	icon            glyph.Shape
	heading, advice string
	actions         Commands
	controls        Controls
	buttons         []*Button
}

// NewEmptyState returns a blank empty state.
func NewEmptyState() *EmptyState {
	p := &EmptyState{}
	p.Container = Panel(p.place)
	return p
}

// Set changes what it says, and has a button for each step. Any part may be empty.
func (p *EmptyState) Set(emblem glyph.Shape, heading, advice string, steps ...Command) {
	sameSteps := slices.EqualFunc(steps, p.actions, func(a, b Command) bool { return a.Label == b.Label })
	p.actions = steps
	if sameSteps && emblem == p.icon && heading == p.heading && advice == p.advice {
		return
	}
	p.icon, p.heading, p.advice, p.controls, p.buttons = emblem, heading, advice, Controls{}, nil
	for i, step := range steps {
		b := NewButton(step.Label, func() { p.actions[i].Run() })
		b.SetPrimary(i == 0)
		p.controls.Add(b)
		p.buttons = append(p.buttons, b)
	}
	p.place(p.Size())
}

// String returns the heading, and the advice on a line after it.
func (p *EmptyState) String() string { return p.heading + "\n" + p.advice }

// TypedKey reports whether the key was for the buttons. With none marked, Enter presses the first.
func (p *EmptyState) TypedKey(key fyne.KeyName) bool {
	if IsEnter(key) && len(p.actions) > 0 && p.controls.Marked() == nil {
		p.actions[0].Run()
		return true
	}
	return p.controls.TypedKey(key)
}

func (p *EmptyState) place(size fyne.Size) {
	const emblem, widest, space = 40, 460, 8
	width, y := min(size.Width-4*space, widest), float32(0)
	p.Objects = nil
	if width <= 0 {
		return
	}
	centre := func(o fyne.CanvasObject, width, height float32) {
		Put(o, float32(int(size.Width-width)/2), y, width, height)
		p.Objects, y = append(p.Objects, o), y+height
	}
	paragraph := func(text string, font Font, ink Token) {
		for _, line := range font.Wrap(text, width) {
			centre(NewText(line, font, ink), font.Width(line), font.LineHeight())
		}
		y += space
	}
	if p.icon != glyph.None {
		centre(NewIcon(p.icon, Idle), emblem, emblem)
		y += 2 * space
	}
	paragraph(p.heading, Font{Size: 16, Bold: true}, Ink)
	paragraph(p.advice, Font{Size: NameSize}, Muted)
	row := float32(-buttonGap)
	for _, b := range p.buttons {
		row += b.MinSize().Width + buttonGap
	}
	row = min(row, width)
	buttons := Column{X: float32(int(size.Width-row) / 2), Y: y + space, Width: row}
	buttons.AddButtons(0, p.buttons...)
	p.Objects = append(p.Objects, buttons.Objects...)
	top := max(float32(int(0.42*(size.Height-buttons.Y))), space)
	for _, o := range p.Objects {
		o.Move(o.Position().AddXY(0, top))
	}
	canvas.Refresh(p.Container)
}
