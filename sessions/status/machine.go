// Package status describes what a session is doing, in the same terms for every agent.
package status

import "time"

// Machine works out a session's status. It is pure: events and the time go in, and a Snapshot
// comes out. Each agent has its own, with more events than these. It is not safe for concurrent use.
type Machine interface {
	// Snapshot returns the status as of the last event.
	Snapshot() Snapshot
	Readiness(now time.Time) Readiness
	// Deadline returns the next time at which the status may change by itself. Call Tick then.
	Deadline(now time.Time) (at time.Time, ok bool)
	Tick(now time.Time)

	// Report, Notice and WindowTitle take what the program wrote to its terminal. A report is the body of an OSC 7501.
	Report(body string, now time.Time)
	Notice(n Notice, now time.Time)
	WindowTitle(title string, now time.Time)

	// Typed takes the user's input, and Sent says that they sent a prompt from outside the terminal.
	Typed(input []byte, now time.Time)
	Sent(now time.Time)
	// Watch says whether the user is looking at the terminal, and Seen that they did just now.
	Watch(watched bool, now time.Time)
	Seen(now time.Time)

	// Exit records the end of the process. Later events change nothing.
	Exit(failed bool, cause string, now time.Time)
	// Unseen returns the tail of a finished turn that nobody has looked at, for the next launch.
	Unseen() string
	// Unprompted reports whether the agent has yet to get to the prompt that it was launched with.
	Unprompted() bool
}
