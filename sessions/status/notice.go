package status

import (
	"cmp"
	"time"

	"perch/internal/base/plain"
)

// noticeEvery is the least time between two alerts for one program's notices.
const noticeEvery = 10 * time.Second

// Notice is a program's call for attention: OSC 9, OSC 777, or with no text, the bell.
type Notice struct{ Title, Body string }

// Notice marks the session as having something new to read. Claude's status says all
// that its notices do, and so does that of a program which reports a turn or a dialog.
func (m *Machine) Notice(n Notice, now time.Time) {
	if m.launch.Claude {
		return
	}
	m.apply(now, func() {
		text, marked := plain.Join(n.Title, n.Body), m.current.Notice
		switch {
		case !marked && m.current.State != Idle, marked && (text == "" || text == m.outcome.text):
		case marked && now.Sub(m.noticedAt) < noticeEvery:
			m.outcome.text = text
		default:
			m.noticedAt = now
			m.setOutcome(Finished, text)
			m.outcome.notice, m.outcome.completed = true, false
		}
	})
}

// tail words an outcome that the user has yet to see.
func (o outcome) tail() string {
	if o.notice {
		return cmp.Or(o.text, "Rang the bell")
	}
	return o.text
}
