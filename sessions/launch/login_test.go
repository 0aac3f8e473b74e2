//go:build unix

package launch

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// withProfile returns the environment of a user whose shell runs profile, and none of the machine's files.
func withProfile(t *testing.T, profile string) Env {
	home := t.TempDir()
	shell := filepath.Join(home, "shell")
	if err := os.WriteFile(shell, []byte("#!/bin/sh\n"+profile+"\nshift $(($# - 1))\neval \"$1\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return Env{"HOME=" + home, "SHELL=" + shell, "PATH=/usr/bin:/bin"}
}

func TestACallersPathStaysInFrontUnlessItIsOnlyTheSystems(t *testing.T) {
	base := withProfile(t, "PATH=/login:/usr/bin")
	for want, caller := range map[string]Env{
		"/login:/usr/bin":       {"PATH=/usr/bin", "SHELL=/bin/sh"}, // as cron has it
		"/venv:/login:/usr/bin": {"PATH=/venv:/usr/bin"},
		"/usr/bin:/venv:/login": {"PATH=/usr/bin:/venv", "TERM=xterm", "SHLVL=1"},
	} {
		if env, err := Login(t.Context(), base.Home(), base, caller); err != nil || env.Get("PATH") != want {
			t.Errorf("%q gives %s, %v", caller, env.Get("PATH"), err)
		}
	}
}

func TestAShellThatFailsWhenInteractiveGivesWhatItCanAndSaysSo(t *testing.T) {
	base := withProfile(t, `[ "$2" = -i ] && exit 1; echo noise; export READ=yes`)
	if env, err := Login(t.Context(), base.Home(), base, nil); err == nil || env.Get("READ") != "yes" {
		t.Errorf("got %q, %v", env, err)
	}
}

func TestAShellThatHangsLeavesTheCallersEnvironment(t *testing.T) {
	base := withProfile(t, "sleep 1000")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	env, err := Login(ctx, base.Home(), base, Env{"KEPT=yes"})
	if err == nil || !strings.Contains(err.Error(), "in time") || env.Get("KEPT") != "yes" {
		t.Errorf("got %q, %v", env, err)
	}
}

// tmux unlinks what TMUX names, to put its socket there.
func TestAShellIsNeverToldOfATmuxSocketThatCouldExist(t *testing.T) {
	for _, a := range newQuery("/", Env{"SHELL=/bin/zsh"}, nil).attempts() {
		if socket, _, _ := strings.Cut(a.env.Get("TMUX"), ","); socket != "" && filepath.Dir(socket) != os.DevNull {
			t.Errorf("TMUX names %s", socket)
		}
	}
}

func TestAListingIsReadWholeWhateverIsPrintedAroundIt(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.StringMatching("[a=\n\x00\x1b]*")
		want := rapid.SliceOfN(rapid.StringMatching("[A-Z]+=[^\x00]*"), 1, 9).Draw(t, "entries")
		listed := noise.Draw(t, "before") + markStart + "\x00" + strings.Join(want, "\x00") + "\x00" + markWhole + "\x00"
		if got, err := readListings(strings.NewReader(listed + noise.Draw(t, "after"))); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
		if got, err := readListings(strings.NewReader(listed[:rapid.IntRange(0, len(listed)-1).Draw(t, "cut")])); err == nil || got != nil {
			t.Fatalf("a listing that was cut off gave %q, %v", got, err)
		}
	})
}
