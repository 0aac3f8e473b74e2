package launch

import "context"

// Login returns the caller's environment, or without one base: every process has the user's on Windows.
func Login(_ context.Context, _ string, base, caller Env) (Env, error) {
	if len(caller) == 0 {
		return base, nil
	}
	return completed(caller.Own(), base), nil
}
