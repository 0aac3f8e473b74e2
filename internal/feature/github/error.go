package github

import (
	"errors"
	"fmt"
	"time"
)

// FaultKind tells apart the failures that need a different message or retry delay.
type FaultKind string

// The kinds. Refused is any other.
const (
	NoGH        FaultKind = "no_gh"
	NoAccount   FaultKind = "no_account"
	NoRemote    FaultKind = "no_remote"
	Offline     FaultKind = "offline"
	RateLimited FaultKind = "rate_limited"
	NotFound    FaultKind = "not_found"
	TooLarge    FaultKind = "too_large"
	// Incomplete goes with a reply that is of use, though GitHub left out a part.
	Incomplete FaultKind = "incomplete"
	// Unconfirmed is a change that may or may not have been made.
	Unconfirmed FaultKind = "unconfirmed"
	Refused     FaultKind = "refused"
)

// Fault is why GitHub could not be read or changed.
type Fault struct {
	Kind FaultKind
	// Cause and Fix are each one printable line, without a full stop. Fix may be empty.
	Cause, Fix string
	// Until is when GitHub may be asked again, if it said so.
	Until time.Time

	timedOut bool // asking for less may help
	unsure   bool // GitHub may have acted on the request
}

func (f *Fault) Error() string {
	if f.Fix == "" {
		return f.Cause
	}
	return f.Cause + "; " + f.Fix
}

// FaultOf returns err as a Fault, and nil for nil.
func FaultOf(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok || err == nil {
		return fault
	}
	return &Fault{Kind: Refused, Cause: err.Error()}
}

func timedOut(err error) bool { return err != nil && FaultOf(err).timedOut }

// incomplete turns the error that came with a usable reply into a warning.
func incomplete(err error) *Fault {
	if err == nil {
		return nil
	}
	fault := FaultOf(err)
	return &Fault{Kind: Incomplete, Cause: fault.Cause, timedOut: fault.timedOut}
}

// MissingGH is the Fault of a user who has no gh.
func MissingGH() *Fault {
	return &Fault{Kind: NoGH, Cause: "GitHub's gh is not installed", Fix: "install it from cli.github.com, or set PERCH_GH to its path"}
}

func notLoggedIn(host string) *Fault {
	return &Fault{Kind: NoAccount, Cause: "gh has no account on " + host, Fix: logIn(host)}
}

func logIn(host string) string { return "run gh auth login --hostname " + host }

func unreachable(host, why string) *Fault {
	return &Fault{Kind: Offline, Cause: fmt.Sprintf("%s cannot be reached (%s)", host, why), Fix: "check the connection", unsure: true}
}

func rateLimited(until time.Time) *Fault {
	return &Fault{Kind: RateLimited, Cause: "the account has reached GitHub's rate limit", Fix: waitUntil(until), Until: until}
}

func waitUntil(t time.Time) string {
	return "wait until " + t.Add(time.Minute-1).Local().Format("15:04")
}
