package machine

import "time"

// keyLag is how long a key may take to show in the input box.
const keyLag = time.Second

// BoxState is what the screen shows of Claude's input box.
type BoxState int

// The states of the input box.
const (
	// BoxHidden is for a menu or another view, and for a layout that Perch does not know.
	BoxHidden BoxState = iota
	BoxEmpty
	BoxFilled
	// BoxUnclear has text only after the cursor, which may be a draft or a hint.
	BoxUnclear
)

// BoxMatters reports whether Box could make a difference.
func (m *Machine) BoxMatters(state BoxState) bool {
	b := &m.box
	return state != b.shown || state == BoxFilled && (!b.draft || !b.filledAt.After(b.editedAt)) || state == BoxEmpty && b.inDoubt()
}

// inDoubt reports whether the keys speak of a draft that an empty box can rule out.
func (b *inputBox) inDoubt() bool { return b.draft && !b.stashed && !b.inSubagentBox || b.viewing }

// Box takes what the screen shows now. It asks to be told again if it is too soon after a key to believe an empty box.
func (m *Machine) Box(state BoxState, now time.Time) (again bool) {
	m.apply(now, func() {
		b := &m.box
		b.shown, b.found = state, b.found || state != BoxHidden
		switch {
		case state == BoxFilled:
			b.draft, b.filledAt = true, now
		case state != BoxEmpty || !b.inDoubt():
		case b.filledAt.After(b.editedAt) || now.Sub(b.editedAt) >= keyLag:
			b.draft, b.viewing = b.stashed || b.inSubagentBox, false
		default:
			again = true
		}
	})
	return again
}
