package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"perch/hookserver"
	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// examineHooks reports what running sessions have heard, and the switches that would silence a new one here.
func examineHooks(ctx context.Context, home persist.Home, env launch.Env) (findings []Finding) {
	off := func(text string) {
		const coarser = "Sessions work as ever, but status is coarser and requests are settled only in the terminal."
		findings = append(findings, note("hooks", text, coarser))
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	list, _ := api.List.Call(ctx, home, api.None{}) // the app's own finding tells why not
	var heard []string
	for _, s := range list {
		switch {
		case s.Status.Ended:
		case s.Status.Hooks == status.HooksArrive:
			heard = append(heard, s.Name)
		case s.Status.Hooks == status.HooksMissing:
			cause := silencer(env, s.Dir)
			off(fmt.Sprintf("they do not arrive from %q: %s", s.Name, cmp.Or(cause, "look for a flag such as --bare, or a policy")))
		}
	}
	here, _ := os.Getwd() // without one, there is no project to look at
	if cause := silencer(env, here); cause != "" && len(findings) == 0 {
		off(cause)
	}
	switch {
	case len(findings) > 0:
		return findings
	case len(heard) > 0:
		return []Finding{{Grade: Fine, Topic: "hooks", Text: plain.Line("they arrive from "+strings.Join(heard, ", "), 200)}}
	}
	return []Finding{{Grade: Fine, Topic: "hooks", Text: "no settings file turns them off; run this after a turn to see whether they arrive"}}
}

// silencer names what turns Perch's hooks off for a Claude Code in dir, if anything that can be read does.
func silencer(env launch.Env, dir string) (cause string) {
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		if env.Get(name) != "" {
			return name + " turns them off"
		}
	}
	switches := hookserver.ReadSwitches(env.ClaudeHome(), dir)
	var disabled, restricted string
	var allowed []string // Claude joins the lists
	for _, s := range switches {
		if s.Managed && s.AllowManagedHooksOnly {
			return "allowManagedHooksOnly in " + s.File + " turns them off"
		}
		if s.DisableAllHooks != nil {
			if disabled = ""; *s.DisableAllHooks {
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
	return wild && strings.HasPrefix("http://127.0.0.1:", prefix)
}
