package review

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/feature/comments"
	"perch/internal/service"
	"perch/ui/kit"
)

func (v *View) commentOnSelection() {
	var parts []comments.Lines
	for _, run := range v.Diff.Selection() {
		parts = append(parts, comments.Selected(v.document.Diff, run.Path, run.Lines))
	}
	if len(parts) > 0 {
		v.write(comments.Comment{Lines: parts[0], More: parts[1:]})
	}
}

// write opens a field on a comment, which has no id if it is new.
func (v *View) write(c comments.Comment) {
	v.Finish()
	v.openField(c)
	v.focusField()
}

func (v *View) openField(c comments.Comment) {
	field := kit.NewField("What should change?")
	field.MultiLine, field.Wrapping = true, fyne.TextWrapWord
	field.Replace(c.Text)
	field.OnPress = v.config.TakeKeyboard // so that the owner knows where the keys are; the field then takes them
	field.OnChord = func(key fyne.KeyName) { v.config.Table().PressInField(key) }
	field.OnKey = func(key fyne.KeyName) bool {
		switch {
		case kit.IsEnter(key) && !kit.ShiftHeld():
			v.Finish()
		case key == fyne.KeyEscape:
			v.closeField()
		default:
			return false
		}
		return true
	}
	v.writing = newCard(c, v.isApart(c), kit.Command{Label: "Cancel", Run: v.closeField}, kit.Command{Label: "Save", Run: v.Finish})
	v.writing.field, v.marked = field, ""
	v.keepDraft(v.writing)
	v.drawCards()
}

func (v *View) focusField() {
	v.reveal(v.writing)
	v.config.Canvas.Focus(v.writing.field)
}

// HasKeyboard reports whether the keys go to a comment's field.
func (v *View) HasKeyboard() bool {
	return v.writing != nil && v.config.Canvas.Focused() == v.writing.field
}

func (v *View) closeField() {
	if v.writing == nil {
		return
	}
	if v.HasKeyboard() {
		v.config.TakeKeyboard()
	}
	v.writing = nil
	v.config.Drafts.Discard(v.draftKey())
	v.drawCards()
}

// Finish saves the comment that is being written, if any. If that fails, its field opens again.
func (v *View) Finish() {
	if v.writing == nil {
		return
	}
	c, text, review := v.writing.comment, strings.TrimSpace(v.writing.field.Text), v.review
	v.closeField()
	if text == "" || text == c.Text {
		return
	}
	v.Diff.Deselect()
	v.change("Not saved", func(ctx context.Context, m *api.Client) error {
		if c.ID != "" {
			return api.EditComment.Call(ctx, m, service.CommentChange{Review: review, ID: c.ID, Text: text})
		}
		_, err := api.AddComment.Call(ctx, m, service.NewComment{Review: review, Lines: c.Lines, More: c.More, Text: text})
		return err
	}, func() {
		if v.review == review {
			v.write(c)
			v.writing.field.Replace(text)
		}
	})
}

func (v *View) remove(id string) {
	change := service.CommentChange{Review: v.review, ID: id}
	v.change("Not removed", func(ctx context.Context, m *api.Client) error { return api.RemoveComment.Call(ctx, m, change) }, func() {})
}

// change alters the saved comments, even if the view is closed meanwhile.
func (v *View) change(failure string, call func(context.Context, *api.Client) error, failed func()) {
	v.saves++
	v.attempt(failure, func(ctx context.Context, m *api.Client) error { return call(context.WithoutCancel(ctx), m) }, func(err error) {
		v.saves--
		v.Reload()
		if err != nil {
			v.sendDue = false
			failed()
		} else if v.sendDue {
			v.send()
		}
	})
}
