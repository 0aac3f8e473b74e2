package launch

import "context"

// Login returns the caller's environment, or without one base: every process has the user's on Windows.
func Login(_ context.Context, _ string, base, caller Env) (Env, error) {
	if len(caller) == 0 {
		return base, nil
	}
	return completed(caller.Own(), base), nil
}

// Shell returns the arguments that have PowerShell run command or, with none, wait at its prompt.
func (e Env) Shell(command string) []string {
	args := []string{"powershell", "-NoLogo"}
	if _, err := e.Find("pwsh", ""); err == nil {
		args[0] = "pwsh"
	}
	if command != "" {
		args = append(args, "-Command", command)
	}
	return args
}
