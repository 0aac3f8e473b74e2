package worklist

import (
	"fyne.io/fyne/v2"

	"perch/internal/feature/github"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// A Banner says, across the top of a screen, what is wrong with what lies under it.
type Banner struct {
	*fyne.Container
	heading, cause string
	width          float32
}

// NewBanner returns one that takes no room.
func NewBanner(heading string) *Banner {
	return &Banner{Container: &fyne.Container{}, heading: heading}
}

// NewStaleBanner returns one for ShowError.
func NewStaleBanner() *Banner { return NewBanner("") }

// Cause returns what the banner says under its heading, which is empty while it does not show.
func (b *Banner) Cause() string { return b.cause }

// Show returns the room that the banner takes on a screen of that width, which is none without a cause.
func (b *Banner) Show(cause string, width float32, remedies ...kit.Command) float32 {
	width -= 2 * Gap
	if cause == b.cause && width == b.width {
		return b.Size().Height
	}
	b.cause, b.width, b.Objects = cause, width, nil
	var height float32
	if cause != "" {
		back := kit.NewBox(kit.Removed, 6)
		text := kit.Column{X: 14, Y: Gap, Width: width - 28, Objects: []fyne.CanvasObject{back}}
		text.Add(b.heading, kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink, 2)
		text.Add(cause, detailFont, kit.Ink, Gap)
		var buttons []*kit.Button
		for _, c := range remedies {
			buttons = append(buttons, kit.NewButton(c.Label, c.Run))
		}
		text.AddButtons(Gap, buttons...)
		back.Resize(fyne.NewSize(width, text.Y))
		b.Objects, height = text.Objects, text.Y+Gap
	}
	kit.Put(b.Container, Gap, Gap, width, height)
	b.Refresh()
	return height
}

// ShowError is Show for a list that was read before GitHub failed. With no list, ExplainError stands in.
func (b *Banner) ShowError(fault *github.Error, empty bool, width float32) float32 {
	if fault == nil || empty {
		return b.Show("", width)
	}
	b.heading = "This is not up to date"
	if fault.Kind == github.Incomplete {
		b.heading = "Some of this could not be read"
	}
	return b.Show(present.ErrorAdvice(fault), width)
}

// ExplainError has an empty state say why GitHub could not be read. It offers the
// workspace's form where its account may be the cause.
func ExplainError(p *kit.EmptyState, fault *github.Error, retry, editWorkspace func()) {
	p.Set(glyph.Warning, present.ErrorHeading(fault), present.ErrorAdvice(fault), kit.Commands{
		{Label: "Try again", Run: retry},
		{Label: "Edit this workspace…", Disabled: fault.Kind != github.NoAccount && fault.Kind != github.NotFound, Run: editWorkspace},
	}.Enabled()...)
}
