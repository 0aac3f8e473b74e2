package review

import (
	"encoding/json"

	"perch/internal/feature/comments"
	"perch/internal/feature/drafts"
)

// The fields of a draft: what is typed, and as JSON the comment that it is for.
const textField, commentField = "Text", "Comment"

func (v *View) draftKey() drafts.Key {
	key := drafts.Key{Form: "comment", Session: string(v.review.Session)}
	if v.review.Pull != nil {
		key.Subject = v.review.Pull.Pull.ID()
	}
	return key
}

// keepDraft has what is typed in a card outlast a quit or a crash.
func (v *View) keepDraft(c *card) {
	key := v.draftKey()
	about, _ := json.Marshal(c.comment) // it holds only strings and numbers
	c.field.OnChanged = func(text string) {
		v.config.Drafts.Put(drafts.Draft{Key: key, Fields: []drafts.Field{
			{Name: textField, Text: text, Was: c.comment.Text}, {Name: commentField, Text: string(about), Was: string(about)},
		}})
	}
}

// restoreDraft opens the field that the last app left open, but does not give it the keyboard.
func (v *View) restoreDraft() {
	draft := v.config.Drafts.Get(v.draftKey())
	var c comments.Comment
	if v.writing != nil || !draft.Changed() || json.Unmarshal([]byte(draft.Field(commentField).Text), &c) != nil {
		return
	}
	if v.review.Pull != nil { // it may have been pushed to since
		c = c.FollowIn(v.document.Diff)
	}
	v.openField(c)
	v.writing.field.Replace(draft.Field(textField).Text)
	v.reveal(v.writing)
}
