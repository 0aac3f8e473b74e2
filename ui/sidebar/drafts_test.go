package sidebar

import (
	"testing"

	"fyne.io/fyne/v2"

	"perch/sessions/status"
)

func TestAHalfWrittenReplyIsThereInTheNextApp(t *testing.T) {
	before := newRig(t, docked(), some(1, status.Finished)...)
	before.beginReply("s0", false)
	before.write("carry")

	r := newRig(t, docked(), some(1, status.Finished)...)
	r.drafts = before.drafts
	r.beginReply("s0", false)
	r.write(" on")
	r.press(fyne.KeyReturn)
	r.want("commands", r.asked.log, "send s0 carry on")
	if len(r.drafts.List().Get().Drafts) > 0 {
		t.Error("the draft outlasts its sending")
	}
}
