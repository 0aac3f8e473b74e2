package agent

import (
	"context"
	"io"

	"perch/sessions/launch"
)

// Helper is a role of the perch binary that an agent's program runs, such as a hook. It takes one argument, and always succeeds.
type Helper func(argument string, in io.Reader, out io.Writer)

// Helped is an Agent that has Helpers.
type Helped interface {
	// Helper returns the one with a name, or nil.
	Helper(role string) Helper
}

// Examiner is an Agent that can tell perch doctor more than where its program is.
type Examiner interface {
	Agent
	// Version asks the program at path which it is.
	Version(ctx context.Context, path string, env launch.Env) (string, error)
	// Reads reports whether a variable is one of its settings.
	Reads(variable string) bool
	// Wrapper returns "an alias" or "a function" if its name in the shell that env came from is one, and the fix for that.
	Wrapper(env launch.Env) (kind, advice string)
	// WhyHooksAreOff names what turns Perch's hooks off for a session in dir, if anything that can be read does.
	WhyHooksAreOff(env launch.Env, dir string) (cause string)
}
