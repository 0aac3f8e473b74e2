package sidebar

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	chipsHeight = 16
	chipIcon    = 12
	iconStep    = chipIcon + 3
	chipGap     = 9
	// shortestBranch is what a branch's name may be cut to, to make room for the chips after it.
	shortestBranch = 48
)

func chipFont() kit.Font { return kit.Font{Size: kit.ChipSize} }

func signShape(sign present.ChipKind) glyph.Shape {
	return [...]glyph.Shape{
		present.Branch: glyph.Branch, present.DirtyBranch: glyph.Branch,
		present.Subagents: glyph.Person, present.Teammates: glyph.People, present.Shells: glyph.Prompt,
		present.Tasks: glyph.Check, present.Workflows: glyph.Flow, present.Schedules: glyph.Clock,
		present.Lines: glyph.None, present.Context: glyph.Gauge, present.Tokens: glyph.None,
		present.Tabs: glyph.Tab, present.Port: glyph.None, present.Check: glyph.None, present.FailedCheck: glyph.Cross,
		present.SendCheck: glyph.Speech, present.Warning: glyph.Warning, present.Pull: glyph.Pull,
		present.NoChecks: glyph.Dash, present.ChecksPending: glyph.Clock, present.ChecksPassing: glyph.Check, present.ChecksFailing: glyph.Cross,
		present.ReviewRequired: glyph.Eye, present.ChangesRequested: glyph.Speech, present.Approved: glyph.Seal,
		present.Machine: glyph.Server,
	}[sign]
}

// chipRow is a tile's line of small facts. Those that do not fit are left to the card.
type chipRow struct {
	panel *fyne.Container
	ink   kit.Token
	chips []present.Chip
	// icons and texts are made as they are needed, and then reused.
	icons []*kit.Icon
	texts []*kit.Text
	// links lie over the chips that take clicks.
	links []*chipLink
}

func newChipRow(ink kit.Token) *chipRow {
	r := &chipRow{ink: ink}
	r.panel = kit.Panel(r.place)
	return r
}

// link makes a click on the chip with a sign call open. A second link for a sign is for its second chip.
func (r *chipRow) link(sign present.ChipKind, open func(), beneath fyne.SecondaryTappable) {
	l := &chipLink{sign: sign, Click: kit.Click{OnClick: open}, SecondaryTappable: beneath}
	l.ExtendBaseWidget(l)
	r.links, r.panel.Objects = append(r.links, l), append(r.panel.Objects, l)
}

func (r *chipRow) set(chips []present.Chip) {
	if !slices.Equal(chips, r.chips) {
		r.chips = chips
		r.place(r.panel.Size())
	}
}

func (r *chipRow) place(size fyne.Size) {
	shown := fitChips(r.chips, size.Width)
	var x float32
	for _, l := range r.links {
		l.Resize(fyne.Size{})
	}
	icons := 0
	putIcon := func(sign present.ChipKind, ink kit.Token) {
		if shape := signShape(sign); shape != glyph.None {
			r.icon(icons).Set(shape, ink)
			kit.Put(r.icons[icons], x, (chipsHeight-chipIcon)/2, chipIcon, chipIcon)
			icons, x = icons+1, x+iconStep
		}
	}
	for i, chip := range shown {
		left, text, ink := x, r.text(i), r.ink
		if chip.Kind == present.FailedCheck {
			ink = kit.Ink
		}
		putIcon(chip.Kind, ink)
		text.Set(chip.Text, ink)
		kit.Put(text, x, 0, text.Width(), chipsHeight)
		x += text.Width() + iconStep - chipIcon
		for _, mark := range chip.Marks {
			putIcon(mark, markInk(mark))
		}
		x -= iconStep - chipIcon
		if free := slices.IndexFunc(r.links, func(l *chipLink) bool { return l.sign == chip.Kind && l.Size().IsZero() }); free >= 0 {
			kit.Put(r.links[free], left, 0, x-left, chipsHeight)
		}
		x += chipGap
	}
	for i, icon := range r.icons {
		kit.SetVisible(r.panel, icon, i < icons)
	}
	for i, text := range r.texts {
		kit.SetVisible(r.panel, text, i < len(shown))
	}
}

// markInk sets apart, without a hue, the marks that call for work.
func markInk(mark present.ChipKind) kit.Token {
	if mark == present.ChecksFailing || mark == present.ChangesRequested || mark == present.Warning {
		return kit.Ink
	}
	return kit.Muted
}

func (r *chipRow) icon(i int) *kit.Icon {
	if i == len(r.icons) {
		r.icons = append(r.icons, kit.NewIcon(glyph.None, r.ink))
		r.adopt(r.icons[i])
	}
	return r.icons[i]
}

func (r *chipRow) text(i int) *kit.Text {
	if i == len(r.texts) {
		r.texts = append(r.texts, kit.NewText("", chipFont(), r.ink))
		r.adopt(r.texts[i])
	}
	return r.texts[i]
}

func (r *chipRow) adopt(o fyne.CanvasObject) {
	r.panel.Objects = append(r.panel.Objects, o)
	canvas.Refresh(r.panel)
}

// chipLink takes the clicks on a chip. It leaves hovering to the tile, whose card then stays.
type chipLink struct {
	widget.BaseWidget
	kit.Click
	fyne.SecondaryTappable
	sign present.ChipKind
}

func (*chipLink) Cursor() desktop.Cursor { return desktop.PointerCursor }

func (*chipLink) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }

// iconsWidth is the room that a chip's icon and marks take.
func iconsWidth(c present.Chip) (width float32) {
	for _, sign := range append(c.Marks[:], c.Kind) {
		if signShape(sign) != glyph.None {
			width += iconStep
		}
	}
	return width
}

// fitChips returns the first chips, as many as fit, with a branch or a warning cut to the room that is left.
func fitChips(chips []present.Chip, width float32) []present.Chip {
	font, shown := chipFont(), slices.Clone(chips)
	elastic := len(chips) > 0 && (chips[0].Kind == present.Branch || chips[0].Kind == present.DirtyBranch || chips[0].Kind == present.Warning)
	var firstWidth float32
	width += chipGap
	for i, c := range chips {
		text := font.Width(c.Text)
		if i == 0 && elastic {
			text = min(text+font.Width("*"), shortestBranch)
			firstWidth = text
		}
		if iconsWidth(c)+text+chipGap > width {
			shown = shown[:i]
			break
		}
		width -= iconsWidth(c) + text + chipGap
	}
	if elastic && len(shown) > 0 {
		mark := ""
		if shown[0].Kind == present.DirtyBranch {
			mark = "*"
		}
		shown[0].Text = font.Shorten(shown[0].Text, firstWidth+width-font.Width(mark)) + mark
	}
	return shown
}
