package prompts

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/present"
)

// drawer lies under the row that is unfolded, with its commands and its history.
type drawer struct {
	*fyne.Container
	height float32

	// What it was last built from, so that a button is not replaced under the pointer for nothing.
	width   float32
	words   []string
	history []present.PastRun
}

func newDrawer() *drawer { return &drawer{Container: kit.Panel(func(fyne.Size) {})} }

// show takes commands that act on whichever prompt is unfolded, as it may keep earlier ones with the same labels.
func (d *drawer) show(shown present.PromptRow, history []present.PastRun, commands kit.Commands, width float32) {
	words := []string{shown.Excerpt, shown.Schedule}
	for _, c := range commands {
		words = append(words, c.Label)
	}
	if width == d.width && slices.Equal(words, d.words) && slices.Equal(history, d.history) {
		return
	}
	d.width, d.words, d.history = width, words, history

	const whenWidth = 132
	font := kit.Font{Size: kit.TailSize}
	column := kit.Column{X: indent, Y: gap, Width: width - indent - gap}
	buttons := make([]*kit.Button, len(commands))
	for i, c := range commands {
		buttons[i] = kit.NewButton(c.Label, c.Run)
	}
	column.AddButtons(gap, buttons...)
	column.Add(shown.Excerpt, font, kit.Ink, gap)
	if len(history) == 0 && shown.Scheduled() {
		column.Add("No runs yet. Each one will be listed here, with its outcome.", font, kit.Muted, 4)
	}
	column.X, column.Width = column.X+whenWidth, column.Width-whenWidth
	for _, run := range history {
		mark, when := kit.NewMark(run.Tone), kit.NewText(run.When, font, kit.Muted)
		kit.Put(mark, 14, column.Y, kit.IconSize, kit.IconSize)
		kit.Put(when, indent, column.Y, whenWidth, font.LineHeight())
		column.Objects = append(column.Objects, mark, when)
		column.Add(run.What, font, kit.Muted, 4)
		column.Add(run.Said, font, kit.Ink, gap)
	}
	d.Objects, d.height = column.Objects, column.Y
	d.Refresh()
}
