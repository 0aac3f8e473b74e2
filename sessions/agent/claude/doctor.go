package claude

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"perch/hookserver"
	"perch/internal/base/environ"
	"perch/internal/base/plain"
	"perch/sessions/launch"
)

// Version asks the program at path which Claude Code it is.
func (Agent) Version(ctx context.Context, path string, env launch.Env) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.Env, cmd.WaitDelay = env, time.Second
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", path, cmp.Or(ctx.Err(), err))
	}
	version := regexp.MustCompile(`(?m)^\d+\.\d+\.\d+.*`).Find(output) // a wrapper script may print more
	if version == nil {
		return "", fmt.Errorf("%s --version does not answer as Claude Code does", path)
	}
	return plain.Line(string(version), 80), nil
}

// Reads reports whether a variable is one of Claude Code's settings.
func (Agent) Reads(variable string) bool { return environ.Listed(variable, "", "ANTHROPIC_ CLAUDE_") }

// WhyHooksAreOff names what turns Perch's hooks off for a Claude Code in dir, if anything that can be read does.
func (Agent) WhyHooksAreOff(env launch.Env, dir string) (cause string) {
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		if env.Get(name) != "" {
			return name + " turns them off"
		}
	}
	switches := hookserver.ReadSwitches(Home(env), dir)
	var disabled, restricted string
	var allowed []string // Claude joins the lists
	for _, s := range switches {
		if s.Managed && s.AllowManagedHooksOnly {
			return "allowManagedHooksOnly in " + s.File + " turns them off"
		}
		if s.DisableAllHooks != nil {
			disabled = ""
			if *s.DisableAllHooks {
				disabled = "disableAllHooks in " + s.File + " turns them off"
			}
		}
		if s.AllowedHTTPHookURLs != nil {
			restricted, allowed = "allowedHttpHookUrls in "+s.File+" lacks http://127.0.0.1:*", append(allowed, *s.AllowedHTTPHookURLs...)
		}
	}
	if hookserver.Proxied(env, switches) || slices.ContainsFunc(allowed, matchesLoopback) {
		return disabled
	}
	return cmp.Or(disabled, restricted)
}

func matchesLoopback(pattern string) bool {
	prefix, _, wild := strings.Cut(pattern, "*")
	return wild && strings.HasPrefix("http://127.0.0.1:", prefix) //nolint:gocritic // the pattern is the shorter of the two
}
