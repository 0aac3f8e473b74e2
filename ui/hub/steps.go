package hub

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/sessions"
	"perch/ui/kit"
)

// expandKey goes from a tile of the deck to the Session tab, and back.
const expandKey = fyne.KeyZ

// stepping returns the commands that go from one session to the next.
func stepping(step func(by int), disabled bool) kit.Commands {
	return kit.Commands{
		{Label: "Next session", Chords: kit.On(fyne.KeyRightBracket), Disabled: disabled, Run: func() { step(1) }},
		{Label: "Previous session", Chords: kit.On(fyne.KeyLeftBracket), Disabled: disabled, Run: func() { step(-1) }},
	}
}

// neighbour returns the session one step before or after another, going round. From none, it is the last or the first.
func neighbour(ids []sessions.ID, from sessions.ID, by int) sessions.ID {
	if len(ids) == 0 {
		return ""
	}
	return ids[(max(slices.Index(ids, from), min(-by, 0))+by+len(ids))%len(ids)]
}
