package agent

import (
	"context"
	"strings"
	"unicode"

	"perch/sessions/status"
)

// Prompt is one that waits in a keeper's queue.
type Prompt struct {
	Text string
	// Shell says that it is a command for the agent's shell mode, and First that the launch begins with it.
	Shell, First bool
	// OverDraft reports whether the user has said to send it despite a draft. It is for use in Submit, as is Waits.
	OverDraft func() bool
	// Waits shows the user what has come in its way.
	Waits func(status.WaitReason)
}

// Sender takes one prompt to the agent, in as many tries as that needs. The keeper
// decides when to try, and keeps the prompt on disk until the agent has it.
type Sender interface {
	// Submit makes one try, at a moment when r has no obstacle left. If the outcome is Waiting, the user decides what follows.
	Submit(ctx context.Context, r status.Readiness) Delivery
	// Review says what has become of a try whose outcome was Waiting.
	Review(r status.Readiness) Review
	// PassesDraft reports whether the prompt may go although there is a draft, which the user may have overridden.
	PassesDraft(r status.Readiness, overridden bool) bool
	// Changes says how the text that the agent will get differs from the prompt, if it does.
	Changes() string
	// Close says that the prompt has left the queue.
	Close()
}

// Review is a later look at a try that the agent did not confirm.
type Review int

// What a Review can find.
const (
	StillUnclear Review = iota
	// Arrived says that the agent has the prompt after all.
	Arrived
	// SafeToRetry says that it does not, and that another try can do no harm.
	SafeToRetry
)

// Delivery is what has become of a sent prompt.
type Delivery struct {
	ID         string            `json:"id"`
	Outcome    Outcome           `json:"outcome"`
	WaitReason status.WaitReason `json:"obstacle,omitempty"`
	// Reason is that of the hook which blocked it.
	Reason string `json:"reason,omitempty"`
	// Changed says how the text that the agent got, or will get, differs from the text that was sent.
	Changed string `json:"changed,omitempty"`
}

// Outcome is the kind of a Delivery.
type Outcome string

// The outcomes. Typed is all that can be said of a slash or shell command, or with hooks off.
const (
	Delivered Outcome = "delivered"
	Typed     Outcome = "typed"
	Waiting   Outcome = "queued"
	Blocked   Outcome = "blocked"
)

// LooksLikeShell reports whether the first thing to be seen in text is the ! that opens a shell mode.
func LooksLikeShell(text string) bool {
	return strings.HasPrefix(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || Invisible(r) }), "!")
}

// Invisible reports whether r takes no room on a screen.
func Invisible(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// CleanPrompt removes what a terminal cannot paste, and the blank space around the text.
// The first of several lines keeps its indentation.
func CleanPrompt(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	if strings.Contains(text[start:], "\n") {
		start = strings.LastIndexByte(text[:start], '\n') + 1
	}
	return text[start:]
}
