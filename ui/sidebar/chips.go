package sidebar

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	chipsHeight = 16
	chipIcon    = 12
	chipGap     = 9
	// shortestBranch is what a branch's name may be cut to, to make room for the chips after it.
	shortestBranch = 48
)

func chipFont() kit.Font { return kit.Font{Size: kit.ChipSize} }

func signShape(sign present.Sign) glyph.Shape {
	return [...]glyph.Shape{
		present.Branch: glyph.Branch, present.DirtyBranch: glyph.Branch,
		present.Subagents: glyph.Person, present.Teammates: glyph.People, present.Shells: glyph.Prompt,
		present.Tasks: glyph.Check, present.Workflows: glyph.Flow, present.Schedules: glyph.Clock,
		present.Lines: glyph.None, present.Context: glyph.Gauge, present.Tokens: glyph.None,
	}[sign]
}

// chipRow is a tile's line of small facts. Those that do not fit are left to the card.
type chipRow struct {
	panel *fyne.Container
	chips []present.Chip
	icons []*kit.Icon
	texts []*kit.Text
}

func newChipRow() *chipRow {
	r := &chipRow{}
	r.panel = kit.Panel(r.place)
	return r
}

func (r *chipRow) set(chips []present.Chip) {
	if slices.Equal(chips, r.chips) {
		return
	}
	for r.chips = chips; len(r.texts) < len(chips); {
		icon, text := kit.NewIcon(glyph.None, kit.Muted), kit.NewText("", chipFont(), kit.Muted)
		r.icons, r.texts, r.panel.Objects = append(r.icons, icon), append(r.texts, text), append(r.panel.Objects, icon, text)
		canvas.Refresh(r.panel)
	}
	r.place(r.panel.Size())
}

func (r *chipRow) place(size fyne.Size) {
	shown := fitChips(r.chips, size.Width)
	var x float32
	for i, text := range r.texts {
		kit.Reveal(r.panel, text, i < len(shown))
		if kit.Reveal(r.panel, r.icons[i], i < len(shown) && indent(shown[i]) > 0); i >= len(shown) {
			continue
		}
		r.icons[i].Set(signShape(shown[i].Sign), kit.Muted)
		text.Set(shown[i].Text, kit.Muted)
		kit.Put(r.icons[i], x, (chipsHeight-chipIcon)/2, chipIcon, chipIcon)
		kit.Put(text, x+indent(shown[i]), 0, text.Width(), chipsHeight)
		x += indent(shown[i]) + text.Width() + chipGap
	}
}

// indent is the room that a chip's icon takes.
func indent(c present.Chip) float32 {
	if signShape(c.Sign) == glyph.None {
		return 0
	}
	return chipIcon + 3
}

// fitChips returns the first chips, as many as fit, with a branch cut to the room that is left.
func fitChips(chips []present.Chip, width float32) []present.Chip {
	font, shown := chipFont(), slices.Clone(chips)
	hasBranch := len(chips) > 0 && (chips[0].Sign == present.Branch || chips[0].Sign == present.DirtyBranch)
	var branchWidth float32
	width += chipGap
	for i, c := range chips {
		text := font.Width(c.Text)
		if i == 0 && hasBranch {
			text = min(text+font.Width("*"), shortestBranch)
			branchWidth = text
		}
		if indent(c)+text+chipGap > width {
			shown = shown[:i]
			break
		}
		width -= indent(c) + text + chipGap
	}
	if hasBranch && len(shown) > 0 {
		mark := ""
		if shown[0].Sign == present.DirtyBranch {
			mark = "*"
		}
		shown[0].Text = font.Shorten(shown[0].Text, branchWidth+width-font.Width(mark)) + mark
	}
	return shown
}
