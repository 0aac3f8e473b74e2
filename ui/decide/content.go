package decide

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"perch/sessions/decision"
	"perch/ui/diffview"
	"perch/ui/kit"
	"perch/ui/markdown"
)

// content is an edit's diff or a plan's Markdown. It scrolls by itself, under the rest of a review's page.
type content interface {
	fyne.CanvasObject
	ContentHeight() float32
	Scroll(fyne.KeyName) bool
}

// ShowDiffs lets the review show an edit as a diff, until ctx ends.
func (r *Review) ShowDiffs(ctx context.Context, fonts diffview.Fonts, async kit.Async) {
	r.async = async
	r.diff = diffview.NewBare(diffview.Config{Canvas: r.overlay.Window().Canvas(), Fonts: fonts, Async: async})
	go r.diff.FollowFonts(ctx)
}

// readContent calls ready once the form's content is known, unless the form has gone by then.
func (r *Review) readContent(openLink func(url string), ready func()) {
	form := r.form
	r.content = nil
	if form.request.Plan != "" {
		plan := markdown.NewView(openLink)
		plan.SetText(form.request.Plan)
		r.content = plan
	}
	if form.request.Patch == "" || r.diff == nil {
		ready()
		return
	}
	r.async(func() func() {
		document, err := diffview.Read([]byte(form.request.Patch))
		return func() {
			if r.form != form {
				return
			}
			if err == nil && document.Whole() { // else the request's own lines are shown
				r.diff.Open(document)
				r.content = r.diff
			}
			ready()
		}
	})
}

// onlyNotes leaves a block what its content does not show.
func (b block) onlyNotes() block {
	b.lines = slices.DeleteFunc(slices.Clone(b.lines), func(line decision.Line) bool { return line.Kind != decision.Note })
	return b
}

// placeContent fits the content in a space, and returns the height that it takes.
func (r *Review) placeContent(top, width, room float32) float32 {
	if r.content == nil {
		return 0
	}
	kit.Put(r.content, reviewMargin, top, width, room)
	height := min(r.content.ContentHeight(), room)
	kit.Put(r.content, reviewMargin, top, width, height)
	return height
}
