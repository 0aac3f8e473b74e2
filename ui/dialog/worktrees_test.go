package dialog

import (
	"context"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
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
