package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/sessions/status"
	"perch/ui/dialog"
)

// fakeBackend notes the actions that reach it, and has only those that the tests use.
type fakeBackend struct {
	backend
	list latest.Value[[]sessions.Session]
	done chan string
}

func (b *fakeBackend) Sessions() latest.Reader[[]sessions.Session] { return &b.list }
func (b *fakeBackend) Quit() error                                 { b.done <- "quit"; return nil }
func (b *fakeBackend) Rename(sessions.ID, string) error            { return errors.New("the disk is full") }

func (b *fakeBackend) Close(_ context.Context, id sessions.ID) error {
	b.done <- "close " + string(id)
	return nil
}

func (b *fakeBackend) Send(context.Context, sessions.ID, string) (keeper.Delivery, error) {
	return keeper.Delivery{}, fmt.Errorf("%w: it is about #41", service.ErrHeld)
}

func (b *fakeBackend) RemoveWorktree(_ context.Context, id worktree.ID, confirmed string) error {
	b.done <- fmt.Sprint("remove ", id, " ", confirmed)
	return nil
}

func (b *fakeBackend) FindWorkspace(string) (workspace.Workspace, error) {
	return workspace.Workspace{}, nil
}

func (b *fakeBackend) Dependents(workspace.ID) []service.Dependent {
	return []service.Dependent{{Kind: "session", Name: "Ledger", Effect: "stays open"}}
}

func (b *fakeBackend) RemoveWorkspace(_ context.Context, id workspace.ID) error {
	b.done <- "remove " + string(id)
	return nil
}

// Move is slower for lower indexes.
func (b *fakeBackend) Move(_ sessions.ID, index int) error {
	time.Sleep(time.Second / time.Duration(index))
	b.done <- fmt.Sprint("move ", index)
	return nil
}

// give runs commands against a resting and a busy session, agreeing to everything.
func give(t *testing.T, orders func(*commands)) (asked, done []string) {
	synctest.Test(t, func(t *testing.T) {
		b := &fakeBackend{done: make(chan string, 10)}
		b.list.Set([]sessions.Session{
			{ID: "resting", Name: "Ledger", Status: status.Snapshot{State: status.Finished}},
			{ID: "busy", Name: "Harvest", Status: status.Snapshot{State: status.ToolRunning}},
		})
		orders(&commands{ctx: t.Context(), backend: b, onUI: func(f func()) { f() }, ask: func(q dialog.Question) {
			asked = append(asked, q.Detail)
			if synctest.Wait(); len(b.done) > 0 {
				t.Errorf("did %q before asking", <-b.done)
			}
			if q.Agreed != nil {
				q.Agreed()
			}
		}})
		time.Sleep(time.Minute)
		synctest.Wait()
		close(b.done)
		for action := range b.done {
			done = append(done, action)
		}
	})
	return asked, done
}

func TestCommands(t *testing.T) {
	const warning = "“Harvest” is working."
	for name, c := range map[string]struct {
		orders      func(*commands)
		asked, done []string
	}{
		"a resting session closes unasked": {func(c *commands) { c.Close("resting", nil) }, nil, []string{"close resting"}},
		"closing a busy one asks":          {func(c *commands) { c.Close("busy", nil) }, []string{warning}, []string{"close busy"}},
		"quitting asks if any is busy":     {(*commands).Quit, []string{warning}, []string{"quit"}},
		"an error is shown":                {func(c *commands) { c.Rename("busy", "") }, []string{"the disk is full"}, nil},
		"a held reply is no failure":       {func(c *commands) { c.Send("busy", "#41?", func() { t.Error("it failed") }) }, nil, nil},
		"removing a workspace names what depends on it": {
			func(c *commands) { c.RemoveWorkspace("w") },
			[]string{"None of its files is touched.\nThe session “Ledger” stays open."}, []string{"remove w"},
		},
		"a clean worktree goes unasked": {func(c *commands) { c.RemoveWorktree(service.Offer{}) }, nil, []string{"remove  "}},
		"another names its losses": {
			func(c *commands) {
				c.RemoveWorktree(service.Offer{Losses: git.Losses{Ignored: []string{".env"}, Digest: "seen"}})
			},
			[]string{"1 ignored path:\n• .env\nAll this is lost for good."}, []string{"remove  seen"},
		},
		"edits keep their order": {func(c *commands) {
			c.Move("busy", 1)
			c.Move("busy", 2)
		}, nil, []string{"move 1", "move 2"}},
	} {
		t.Run(name, func(t *testing.T) {
			if asked, done := give(t, c.orders); !slices.Equal(asked, c.asked) || !slices.Equal(done, c.done) {
				t.Errorf("asked %q and did %q, want %q and %q", asked, done, c.asked, c.done)
			}
		})
	}
}
