package prompts

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/internal/feature/workspace"
	"perch/ui/kit"
)

// Offer is a centred line of buttons that start a workspace's first few prompts. With none it shows nothing.
type Offer struct {
	*fyne.Container
	shared   *Shared
	starters kit.Commands
	caption  *kit.Text
	buttons  []*kit.Button
}

// NewOffer returns an offer of no prompts.
func (d *Shared) NewOffer() *Offer {
	o := &Offer{shared: d, caption: kit.NewText("Or start a saved prompt", kit.Font{Size: kit.TailSize}, kit.Muted)}
	o.Container = kit.Panel(o.place)
	return o
}

// ShowWorkspace offers the prompts of a workspace, or of all for none.
func (o *Offer) ShowWorkspace(id workspace.ID) {
	const most, longestLabel = 4, 32
	before, list := o.starters, o.shared.in(id)
	o.starters = o.shared.starters(list[:min(len(list), most)], id)
	if slices.EqualFunc(before, o.starters, func(a, b kit.Command) bool { return a.Label == b.Label }) {
		return
	}
	o.Objects, o.buttons = nil, nil
	for i, c := range o.starters {
		b := kit.NewButton(plain.Line(c.Label, longestLabel), func() { o.starters[i].Run() })
		o.Objects, o.buttons = append(o.Objects, b), append(o.buttons, b)
	}
	if len(o.buttons) > 0 {
		o.Objects = append(o.Objects, o.caption)
	}
	o.Refresh()
}

// place leaves out the buttons that do not fit.
func (o *Offer) place(size fyne.Size) {
	width, fitting := -gap, 0
	for i, b := range o.buttons {
		wider := width + gap + b.MinSize().Width
		if fitting == i && wider <= size.Width {
			width, fitting = wider, fitting+1
		}
		kit.SetVisible(o.Container, b, i < fitting)
	}
	kit.Put(o.caption, float32(int(size.Width-o.caption.Width())/2), 0, o.caption.Width(), kit.ButtonHeight)
	x := float32(int(size.Width-width) / 2)
	for _, b := range o.buttons[:fitting] {
		kit.Put(b, x, kit.ButtonHeight, b.MinSize().Width, kit.ButtonHeight)
		x += b.MinSize().Width + gap
	}
}
