//go:build e2e

// Package e2e tests the real binary from outside, with the real Claude Code and a
// real desktop. Run it with make e2e; package rig is the way in.
package e2e

import (
	"flag"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m.Run) }

// lull is how long a test watches for what must not happen. It outlasts the lag
// of Claude's reports and the time that an alert takes to settle.
const lull = 1500 * time.Millisecond

// The prompt and the reply of a scripted turn, and the wording of Claude's
// permission dialog. The tests may read the screen; Perch may not.
const (
	harvest   = "harvest the apples"
	harvested = "The apples are in."
	proceed   = "Do you want to proceed?"
)

var everyVersion = flag.Bool("every-version", false, "give the older Claude Code all of its tests, and not only those of the main job")

// onClaude runs test on the current Claude Code, and with -every-version on the older one too.
func onClaude(t *testing.T, options rig.Options, test func(*testing.T, *rig.Rig)) {
	if *everyVersion {
		onBothVersions(t, options, test)
	} else {
		onVersions(t, options, test, rig.Current)
	}
}

// onBothVersions is for the main job, which has other signals to go by on the older Claude Code.
func onBothVersions(t *testing.T, options rig.Options, test func(*testing.T, *rig.Rig)) {
	onVersions(t, options, test, rig.Current, rig.Older)
}

// onVersions runs test on a started rig for each version.
func onVersions(t *testing.T, options rig.Options, test func(*testing.T, *rig.Rig), versions ...rig.Claude) {
	t.Parallel()
	for _, claude := range versions {
		t.Run(string(claude), func(t *testing.T) {
			t.Parallel()
			options := options
			options.Claude = claude
			test(t, rig.Start(t, options))
		})
	}
}

func headless(env ...string) rig.Options { return rig.Options{Env: env} }

func fullDesktop() rig.Options { return rig.Options{Desktop: &desktop.Options{}} }

// ownWindows is a desktop on which each session opens in a window of its own.
func ownWindows() rig.Options {
	return rig.Options{Desktop: &desktop.Options{}, Settings: `{"terminal": {"own_windows": true}}`}
}

// finishTurn takes a session that is at its prompt through a turn without tools.
func finishTurn(r *rig.Rig, s rig.Session) rig.Info {
	r.API.On(harvest, mockapi.Say(harvested))
	s.Submit(harvest)
	s.AwaitText(harvested)
	return s.Await(rig.Finished)
}

// startStreaming leaves a session in the middle of a reply, until finish is called.
func startStreaming(r *rig.Rig, s rig.Session) (finish func()) {
	const prompt, opening = "tell of the orchard", "It was planted in spring."
	release := make(chan struct{})
	r.API.On(prompt, mockapi.Say(opening+"\n").Until(release))
	s.Submit(prompt)
	s.AwaitText(opening)
	s.Await(rig.Working)
	return func() { close(release) }
}

// askPermission leaves a session waiting for permission to run the gate it returns.
func askPermission(r *rig.Rig, s rig.Session) rig.Gate {
	gate := s.Gate("press-cider")
	r.API.On(harvest, mockapi.Bash(gate.Command), mockapi.Say(harvested))
	s.Submit(harvest)
	s.Await(rig.NeedsPermission)
	return gate
}

func awaitTail(s rig.Session, state rig.State, text string) {
	s.AwaitInfo(string(state)+" with "+text, func(info rig.Info) bool {
		return info.State == state && strings.Contains(info.Tail, text)
	})
}

// mayRunAnything holds the arguments of perch new for a session that is never asked about Bash.
func mayRunAnything() []string { return []string{"--", "--allowedTools", "Bash"} }
