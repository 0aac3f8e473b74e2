package dialog

import (
	"context"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/machine"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
)

func TestAWorkspacesWorktreesAreListedAndOnlyUnusedOnesRemoved(t *testing.T) {
	tree := func(name string, of workspace.ID, in ...sessions.ID) service.WorktreeDetails {
		return service.WorktreeDetails{Worktree: worktree.Worktree{ID: worktree.ID(name), Branch: name, Dir: name}, WorkspaceID: of, Sessions: in}
	}
	all := []service.WorktreeDetails{tree("pears", "o", "s"), tree("wick", "l"), tree("plums", "o")}
	all[2].Losses.Uncommitted = []string{"jam.txt"}
	m := fakeMachine()
	m.Sessions = latest.Of([]sessions.Session{{ID: "s", Name: "Ledger"}})
	api.Worktrees.Handle(m, func(context.Context) ([]service.WorktreeDetails, error) { return slices.Clone(all), nil })
	var done []string
	trees := &Worktrees{
		App: test.NewTempApp(t), Machine: m, Async: atOnce,
		Open:       func(id sessions.ID) { done = append(done, "open "+string(id)) },
		NewSession: func(p settings.Place) { done = append(done, "start in "+p.Checkout.Dir) },
		Remove: func(w service.WorktreeDetails, busy func(bool)) {
			done, all = append(done, "remove "+w.Branch), all[:2]
			busy(false)
		},
	}
	trees.Show(t.Context(), "o")
	w := trees.open["o"]
	if len(w.trees) != 2 || w.card(0).Detail != "In use by “Ledger”. Nothing would be lost." || w.card(1).Detail != "It holds 1 uncommitted file." {
		t.Fatalf("it lists %+v", w.trees)
	}
	for _, key := range []fyne.KeyName{fyne.KeyDelete, enter, down, enter, fyne.KeyDelete} {
		w.typedKey(key)
	}
	if want := []string{"open s", "start in plums", "remove plums"}; !slices.Equal(done, want) || len(w.trees) != 1 {
		t.Errorf("did %q, and %d are left", done, len(w.trees))
	}
}

// byName routes the calls that name a machine.
type byName map[string]*api.Client

func (m byName) Route(_ context.Context, _, machine string, _ any) (*api.Client, error) {
	return m[machine], nil
}

func TestAnotherMachinesWorktreesAreListedAndStartedInThere(t *testing.T) {
	having := func(id worktree.ID, of workspace.ID) *api.Client {
		m := api.Unconnected()
		api.Worktrees.Handle(m, func(context.Context) ([]service.WorktreeDetails, error) {
			return []service.WorktreeDetails{{Worktree: worktree.Worktree{ID: id, Branch: "pears"}, WorkspaceID: of}}, nil
		})
		return m
	}
	here := having("p", "o")
	here.Machines = latest.Of([]machine.Status{{Machine: machine.Machine{Name: "build"}, State: machine.Connected}})
	var started settings.Place
	trees := &Worktrees{
		App: test.NewTempApp(t), Machine: here.Routed(here.State, byName{"build": having("p@build", "o@build")}), Async: atOnce,
		NewSession: func(p settings.Place) { started = p },
	}
	for id, want := range map[workspace.ID][]string{"o": {"pears"}, "o@build": {"pears@build"}, "": {"pears", "pears@build"}} {
		trees.Show(t.Context(), id)
		var got []string
		for i := range trees.open[id].trees {
			got = append(got, trees.open[id].card(i).Title)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has %q, want %q", id, got, want)
		}
	}
	if trees.open["o@build"].enter(); started.Machine != "build" {
		t.Errorf("it starts in %+v", started)
	}
}
