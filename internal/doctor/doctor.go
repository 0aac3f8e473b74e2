// Package doctor checks what Perch depends on. It changes nothing but to make Perch's own folders.
package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"perch/internal/app"
	"perch/internal/control"
	"perch/internal/plain"
	"perch/internal/settings"
	"perch/persist"
	"perch/sessions/launch"
)

// Grade says how much a Finding matters.
type Grade string

// The grades. Perch works with less when something is Limited.
const (
	Fine    Grade = "ok"
	Limited Grade = "note"
	Broken  Grade = "FAIL"
)

// Finding is the result of one check.
type Finding struct {
	Grade            Grade
	Topic, Text, Fix string
}

// graded is Fine with text, unless there is an error to tell.
func graded(topic, text string, err error, grade Grade, fix string) Finding {
	if err != nil {
		return Finding{Grade: grade, Topic: topic, Text: plain.Line(err.Error(), 500), Fix: fix}
	}
	return Finding{Grade: Fine, Topic: topic, Text: text}
}

// Examine runs every check.
func Examine(ctx context.Context, home persist.Home) []Finding {
	store := settings.NewStore(home)
	env, loginErr := app.LoginEnv(ctx, home)
	return slices.Concat([]Finding{
		graded("home", home.State, home.Make(), Broken, "Set PERCH_HOME to a folder that you can write to."),
		graded("settings", store.Path(), store.Read(), Broken, "Mend or remove the file."),
		graded("login shell", "its environment was read", loginErr, Limited, "Sessions get Perch's own environment instead."),
		claude(ctx, env),
		hooks(env),
		findBrowser(env),
	}, workspaces(ctx, home, env), running(ctx, home), desktop(ctx))
}

func claude(ctx context.Context, env launch.Env) Finding {
	path, err := env.Claude()
	if err != nil {
		return graded("claude", "", err, Broken, launch.InstallAdvice)
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.Env, cmd.WaitDelay = env, time.Second
	version, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s --version: %w", path, err)
	}
	return graded("claude", plain.Line(string(version), 80)+" at "+path, err, Broken, launch.InstallAdvice)
}

// hooks looks for the user's own switches that silence Perch's hooks.
func hooks(env launch.Env) Finding {
	var own struct {
		DisableAllHooks     bool
		AllowedHTTPHookURLs *[]string
	}
	data, _ := os.ReadFile(filepath.Join(env.ClaudeHome(), "settings.json")) // Claude complains of a bad one itself
	_ = json.Unmarshal(data, &own)

	const coarser = "Sessions work as ever, but status is coarser and requests are settled only in the terminal."
	off := func(cause string) Finding { return Finding{Grade: Limited, Topic: "hooks", Text: cause, Fix: coarser} }
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		if env.Get(name) != "" {
			return off(name + " turns them off")
		}
	}
	switch {
	case own.DisableAllHooks:
		return off("disableAllHooks in your Claude settings turns them off")
	case own.AllowedHTTPHookURLs != nil && !slices.ContainsFunc(*own.AllowedHTTPHookURLs, allowsLoopback):
		return off("allowedHttpHookUrls in your Claude settings lacks http://127.0.0.1:*")
	}
	return Finding{Grade: Fine, Topic: "hooks", Text: "your Claude settings and environment leave them on"}
}

func allowsLoopback(pattern string) bool {
	const loopback = "http://127.0.0.1:"
	prefix, _, wild := strings.Cut(pattern, "*")
	return wild && len(prefix) <= len(loopback) && loopback[:len(prefix)] == prefix
}

func running(ctx context.Context, home persist.Home) []Finding {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	about, err := control.About.Call(ctx, home, control.None{})
	findings := []Finding{
		graded("app", fmt.Sprintf("version %s runs as pid %d", about.Version, about.PID), err, Limited, ""),
		{Grade: Fine, Topic: "log", Text: app.LogPath(home)},
	}
	if usage, err := control.Vitals.Call(ctx, home, control.None{}); err == nil { // else the app's own finding tells why, or it is older
		text := fmt.Sprintf("%d goroutines, %.1f MB of heap", usage.Goroutines, float64(usage.Heap)/(1<<20))
		findings = append(findings, Finding{Grade: Fine, Topic: "app holds", Text: text})
	}
	for _, p := range about.Problems {
		findings = append(findings, Finding{Grade: Limited, Topic: "app", Text: plain.Line(p.Cause, 500), Fix: p.Fix})
	}
	return findings
}
