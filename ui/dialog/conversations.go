package dialog

import (
	"cmp"
	"time"

	"perch/internal/base/plain"
	"perch/internal/feature/workspace"
	"perch/sessions/agent"
	"perch/ui/present"
)

// conversations offers the past conversations of one folder.
type conversations struct {
	dir, place string
	workspace  workspace.ID
	// read may be slow the first time.
	read func() ([]agent.Conversation, error)
}

// list takes text as a search of the titles.
func (c *conversations) list(text string) (l listing) {
	all, err := c.read()
	for _, past := range all {
		if title := cmp.Or(plain.Line(past.Title, 255), "Untitled"); containsFold(title, text) {
			age, _ := present.Age(past.At, time.Now())
			l.choices = append(l.choices, choice{kind: pastConversation, dir: c.dir, name: title, place: age, conversation: past.ID, workspace: c.workspace})
		}
	}
	switch {
	case err != nil:
		l.emptyReason = "They cannot be read: " + err.Error()
	case len(all) == 0:
		l.emptyReason = c.place + " has no past conversations."
	case len(l.choices) == 0:
		l.emptyReason = "No conversation has that in its title."
	}
	return l
}
