package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/status"
	"perch/ui/dialog"
	"perch/ui/kit"
)

// fakeMachine notes the calls that reach it, and answers only those that the tests make.
func fakeMachine(done chan<- string, list ...sessions.Session) *api.Client {
	m := api.Unconnected()
	m.Sessions, m.Workspaces = latest.Of(list), latest.Of([]workspace.Workspace{{ID: "w"}})
	api.Quit.Handle(m, func(context.Context) error { done <- "quit"; return nil })
	api.Rename.Handle(m, func(context.Context, service.Renaming) error { return errors.New("the disk is full") })
	api.Close.Handle(m, func(_ context.Context, id sessions.ID) error { done <- "close " + string(id); return nil })
	api.Sleep.Handle(m, func(_ context.Context, id sessions.ID) error { done <- "sleep " + string(id); return nil })
	api.Send.Handle(m, func(context.Context, service.Message) (agent.Delivery, error) {
		return agent.Delivery{}, fmt.Errorf("%w: it is about #41", service.ErrHeld)
	})
	api.RemoveWorktree.Handle(m, func(_ context.Context, r service.Removal) error {
		done <- fmt.Sprint("remove ", r.Worktree, " ", r.Confirmed)
		return nil
	})
	api.Dependents.Handle(m, func(context.Context, workspace.ID) ([]service.Dependent, error) {
		return []service.Dependent{{Kind: "session", Name: "Ledger", Effect: "stays open"}}, nil
	})
	api.RemoveWorkspace.Handle(m, func(_ context.Context, id workspace.ID) ([]service.Dependent, error) {
		done <- "remove " + string(id)
		return nil, nil
	})
	api.Move.Handle(m, func(_ context.Context, r service.Moving) error {
		time.Sleep(time.Second / time.Duration(r.Index)) // slower for lower indexes
		done <- fmt.Sprint("move ", r.Index)
		return nil
	})
	return m
}

// give runs commands against a resting and a busy session, agreeing to everything.
func give(t *testing.T, orders func(*commands)) (asked, done []string) {
	synctest.Test(t, func(t *testing.T) {
		calls := make(chan string, 10)
		machine := fakeMachine(calls,
			sessions.Session{ID: "resting", Name: "Ledger", Status: status.Snapshot{State: status.Finished}},
			sessions.Session{ID: "busy", Name: "Harvest", Status: status.Snapshot{State: status.ToolRunning}},
		)
		orders(&commands{ctx: t.Context(), machine: machine, onUI: func(f func()) { f() }, ask: func(q dialog.Question) {
			asked = append(asked, q.Detail)
			synctest.Wait()
			if len(calls) > 0 {
				t.Errorf("did %q before asking", <-calls)
			}
			if q.Agreed != nil {
				q.Agreed()
			}
		}})
		time.Sleep(time.Minute)
		synctest.Wait()
		close(calls)
		for action := range calls {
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
		"a resting session closes unasked":                 {func(c *commands) { c.Close("resting", nil) }, nil, []string{"close resting"}},
		"a resting session is put to sleep from its table": {func(c *commands) { choose(c.sessionTable("resting"), "Put session to sleep") }, nil, []string{"sleep resting"}},
		"closing a busy one asks":                          {func(c *commands) { c.Close("busy", nil) }, []string{warning}, []string{"close busy"}},
		"quitting asks if any is busy":                     {(*commands).Quit, []string{warning}, []string{"quit"}},
		"an error is shown":                                {func(c *commands) { c.Rename("busy", "") }, []string{"the disk is full"}, nil},
		"a held reply is no failure":                       {func(c *commands) { c.Send("busy", "#41?", func() { t.Error("it failed") }) }, nil, nil},
		"removing a workspace names what depends on it": {
			func(c *commands) { c.RemoveWorkspace("w") },
			[]string{"None of its files is touched.\nThe session “Ledger” stays open."}, []string{"remove w"},
		},
		"a clean worktree goes unasked": {func(c *commands) { c.RemoveWorktree(service.WorktreeDetails{}) }, nil, []string{"remove  "}},
		"another names its losses": {
			func(c *commands) {
				c.RemoveWorktree(service.WorktreeDetails{Losses: git.Losses{Ignored: []string{".env"}, Digest: "seen"}})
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

func TestArchiveAsksAboutAShellsCommandButNotAboutRun(t *testing.T) {
	for role, questions := range map[sessions.Role]int{sessions.RoleRun: 0, sessions.RoleShell: 1} {
		archived := false
		asked, _ := give(t, func(c *commands) {
			c.machine.Sessions = latest.Of([]sessions.Session{{ID: "s", Status: status.Snapshot{State: status.Idle}, ChildCommands: []string{"make"}}})
			c.machine.Children = latest.Of([]sessions.Session{{ID: "c", Parent: "s", Role: role, PID: 7}})
			api.Archive.Handle(c.machine, func(context.Context, service.Archiving) (service.WorktreeDetails, error) {
				archived = true
				return service.WorktreeDetails{}, nil
			})
			c.TakeStep("s", service.StepArchive)
		})
		if len(asked) != questions || !archived {
			t.Errorf("with a %s it asked %q, and archived: %v", role, asked, archived)
		}
	}
}

func choose(table kit.Commands, label string) {
	table[slices.IndexFunc(table, func(c kit.Command) bool { return c.Label == label })].Run()
}
