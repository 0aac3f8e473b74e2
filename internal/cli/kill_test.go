package cli

import (
	"context"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
)

// promises is what the app has acknowledged, and so must still be true after any crash.
type promises struct {
	names    map[sessions.ID][]string // the last acknowledged name, and any asked for since
	pids     map[sessions.ID]int
	closed   []sessions.ID
	requests int
}

func (p *promises) verify(t *testing.T, list []service.Listed) {
	t.Helper()
	found := map[sessions.ID]bool{}
	for _, s := range list {
		found[s.ID] = true
		if slices.Contains(p.closed, s.ID) {
			t.Fatalf("%s was closed, and came back", s.ID)
		}
		if names, promised := p.names[s.ID]; promised && !slices.Contains(names, s.Name) {
			t.Fatalf("%s is named %s, not one of %v", s.ID, s.Name, names)
		}
		if pid, promised := p.pids[s.ID]; promised && s.PID != pid {
			t.Fatalf("%s has process %d, not %d: %+v", s.ID, s.PID, pid, s.Status)
		}
	}
	for id := range p.names {
		if !found[id] {
			t.Fatalf("%s was lost", id)
		}
	}
}

// churn starts, renames and closes sessions until it has done enough, or the app stops answering.
func (p *promises) churn(ctx context.Context, home persist.Home, random *rand.Rand, enough func() bool) {
	for list, err := api.List.Call(ctx, api.OnSocket(home)); err == nil && !enough(); {
		p.requests++
		name := "n" + strconv.Itoa(p.requests)
		switch choice := random.IntN(6); {
		case len(list) < 3 || choice == 0 && len(list) < 6:
			var s sessions.Session
			s, err = api.New.Call(ctx, api.OnSocket(home), service.Start{Spec: sessions.Spec{Dir: home.State, Name: name, Exec: true, Args: []string{"cat"}}})
			if err == nil {
				p.names[s.ID], p.pids[s.ID] = []string{name}, s.PID
			}
		case choice == 1:
			id := list[random.IntN(len(list))].ID
			delete(p.names, id)
			delete(p.pids, id)
			if err = api.Close.Call(ctx, api.OnSocket(home), id); err == nil {
				p.closed = append(p.closed, id)
			}
		default:
			s := list[random.IntN(len(list))]
			p.names[s.ID] = []string{s.Name, name}
			if err = api.Rename.Call(ctx, api.OnSocket(home), service.Renaming{Session: s.ID, Name: name}); err == nil {
				p.names[s.ID] = []string{name}
			}
		}
		if err == nil {
			list, err = api.List.Call(ctx, api.OnSocket(home))
		}
	}
}

func TestKillingTheAppAtRandomPointsLosesNothingThatItAcknowledged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	home, random := persist.HomeAt(filepath.Join(dir, "perch")), rand.New(rand.NewPCG(1, 2))
	t.Cleanup(func() { endEverything(dir) })
	c := commands{home: home, client: api.OnSocket(home)}
	p := promises{names: map[sessions.ID][]string{}, pids: map[sessions.ID]int{}}
	for range 200 {
		cmd := exec.Command("perch", "--headless")
		cmd.Env = scratchEnv(t, dir)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := c.awaitApp(t.Context(), func() bool { return false }); err != nil {
			t.Fatal(err)
		}
		list, err := api.List.Call(t.Context(), api.OnSocket(home))
		if err != nil {
			t.Fatal(err)
		}
		p.verify(t, list)
		// On a slow machine, every kill could come before a close has been acknowledged.
		p.churn(t.Context(), home, random, func() bool { return len(p.closed) > 0 })
		time.AfterFunc(time.Duration(random.IntN(60_000))*time.Microsecond, func() { _ = cmd.Process.Kill() })
		p.churn(t.Context(), home, random, func() bool { return false })
		_ = cmd.Wait()
	}
	if damaged, _ := filepath.Glob(filepath.Join(home.State, "*.damaged-*")); len(damaged) > 0 || len(p.closed) == 0 {
		t.Fatalf("damaged files: %v; sessions closed: %d", damaged, len(p.closed))
	}
	if err := app.EndSessions(home); err != nil {
		t.Fatal(err)
	}
	if left := running(dir); len(left) > 0 {
		t.Fatalf("processes that no session accounts for: %v", left)
	}
}
