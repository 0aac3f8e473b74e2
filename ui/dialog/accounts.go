package dialog

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/internal/github"
	"perch/ui/glyph"
	"perch/ui/kit"
)

// accountPicker steps through the accounts that gh knows, of which the first is none.
type accountPicker struct {
	widget.BaseWidget
	accounts []github.Account
	current  int
	changed  func()
	// onKey is told of the keys that do not choose.
	onKey func(fyne.KeyName) bool

	back        *kit.Box
	name, count *kit.Text
}

// newAccountPicker offers own even if gh has since logged out of it.
func newAccountPicker(own github.Account, changed func(), onKey func(fyne.KeyName) bool) *accountPicker {
	p := &accountPicker{
		accounts: []github.Account{{}}, changed: changed, onKey: onKey, back: kit.NewBox(kit.Terminal, 6),
		name: kit.NewText("", kit.Font{Size: kit.NameSize}, kit.Ink), count: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
	}
	if !own.IsZero() {
		p.accounts, p.current = append(p.accounts, github.Account{Host: own.Host, Login: own.Login}), 1
	}
	p.back.SetOutline(kit.Line)
	p.ExtendBaseWidget(p)
	p.paint()
	return p
}

func (p *accountPicker) offer(known []github.Account) {
	for _, a := range known {
		if !slices.ContainsFunc(p.accounts, func(b github.Account) bool { return strings.EqualFold(a.String(), b.String()) }) {
			p.accounts = append(p.accounts, a)
		}
	}
	p.paint()
}

func (p *accountPicker) chosen() github.Account { return p.accounts[p.current] }

func (p *accountPicker) step(by int) {
	p.current = (p.current + by + len(p.accounts)) % len(p.accounts)
	p.paint()
	p.changed()
}

func (p *accountPicker) paint() {
	name := p.chosen().String()
	if p.current == 0 {
		name = "None: your own set-up"
	}
	p.name.Set(name, kit.Ink)
	p.count.Set(fmt.Sprintf("%d of %d", p.current+1, len(p.accounts)), kit.Muted)
}

func (p *accountPicker) Tapped(*fyne.PointEvent) { p.step(1) }
func (p *accountPicker) FocusGained()            { p.back.SetOutline(kit.Muted) }
func (p *accountPicker) FocusLost()              { p.back.SetOutline(kit.Line) }
func (p *accountPicker) TypedRune(rune)          {}

func (p *accountPicker) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeyRight, fyne.KeySpace:
		p.step(1)
	case fyne.KeyLeft:
		p.step(-1)
	default:
		p.onKey(e.Name)
	}
}

func (p *accountPicker) CreateRenderer() fyne.WidgetRenderer {
	previous, next := kit.NewIconButton(glyph.Left, func() { p.step(-1) }), kit.NewIconButton(glyph.Right, func() { p.step(1) })
	return &kit.Parts{Of: []fyne.CanvasObject{p.back, p.name, p.count, previous, next}, Place: func(size fyne.Size) {
		const side, countWidth = kit.ButtonHeight, 48
		buttons := size.Width - 2*side - 2
		p.back.Resize(size)
		kit.Put(p.name, 7, 0, buttons-countWidth-12, size.Height)
		kit.Put(p.count, buttons-countWidth, 0, countWidth, size.Height)
		kit.Put(previous, buttons, (size.Height-side)/2, side, side)
		kit.Put(next, buttons+side, (size.Height-side)/2, side, side)
	}}
}
