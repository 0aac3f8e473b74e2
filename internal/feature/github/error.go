package github

import (
	"errors"
	"fmt"
	"time"
)

// ErrorKind tells apart the failures that need a different message or retry delay.
type ErrorKind string

// The kinds. Refused is any other.
const (
	NoGH        ErrorKind = "no_gh"
	NoAccount   ErrorKind = "no_account"
	NoRemote    ErrorKind = "no_remote"
	Offline     ErrorKind = "offline"
	RateLimited ErrorKind = "rate_limited"
	NotFound    ErrorKind = "not_found"
	TooLarge    ErrorKind = "too_large"
	// Incomplete goes with a reply that is of use, though GitHub left out a part.
	Incomplete ErrorKind = "incomplete"
	// Unconfirmed is a change that may or may not have been made.
	Unconfirmed ErrorKind = "unconfirmed"
	Refused     ErrorKind = "refused"
)

// Error is why GitHub could not be read or changed.
type Error struct {
	Kind ErrorKind
	// Cause and Fix are each one printable line, without a full stop. Fix may be empty.
	Cause, Fix string
	// Until is when GitHub may be asked again, if it said so.
	Until time.Time

	timedOut bool // asking for less may help
	unsure   bool // GitHub may have acted on the request
}

func (f *Error) Error() string {
	if f.Fix == "" {
		return f.Cause
	}
	return f.Cause + "; " + f.Fix
}

// AsError returns err as an error, and nil for nil.
func AsError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok || err == nil {
		return failure
	}
	return &Error{Kind: Refused, Cause: err.Error()}
}

func timedOut(err error) bool { return err != nil && AsError(err).timedOut }

// incomplete turns the error that came with a usable reply into a warning.
func incomplete(err error) *Error {
	if err == nil {
		return nil
	}
	failure := AsError(err)
	return &Error{Kind: Incomplete, Cause: failure.Cause, timedOut: failure.timedOut}
}

// MissingGH is the error of a user who has no gh.
func MissingGH() *Error {
	return &Error{Kind: NoGH, Cause: "GitHub's gh is not installed", Fix: "install it from cli.github.com, or set PERCH_GH to its path"}
}

func notLoggedIn(host string) *Error {
	return &Error{Kind: NoAccount, Cause: "gh has no account on " + host, Fix: logIn(host)}
}

func logIn(host string) string { return "run gh auth login --hostname " + host }

func unreachable(host, why string) *Error {
	return &Error{Kind: Offline, Cause: fmt.Sprintf("%s cannot be reached (%s)", host, why), Fix: "check the connection", unsure: true}
}

func rateLimited(until time.Time) *Error {
	return &Error{Kind: RateLimited, Cause: "the account has reached GitHub's rate limit", Fix: waitUntil(until), Until: until}
}

func waitUntil(t time.Time) string {
	return "wait until " + t.Add(time.Minute-1).Local().Format("15:04")
}
