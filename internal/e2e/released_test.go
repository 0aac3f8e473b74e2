//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// asReleased runs the app and the commands of the released build, until upgrade is called.
func asReleased(t *testing.T) (r *rig.Rig, upgrade func()) {
	r = rig.New(t, rig.Options{})
	r.Use(filepath.Join(rig.Tools(), "perch-7c2a150", "perch"))
	r.Launch()
	return r, func() {
		r.Use(rig.Binary())
		r.Launch()
	}
}

func TestThisBuildRejoinsAnswersAndSendsToAReleasedKeeper(t *testing.T) {
	t.Parallel()
	r, upgrade := asReleased(t)
	s := r.Claude("orchard")
	gate := askPermission(r, s)
	before := s.Info()
	r.Kill()

	upgrade()
	if after := s.Await(rig.NeedsPermission); after.Keeper != before.Keeper {
		t.Fatalf("%+v came back as %+v", before, after)
	}
	r.Perch("allow", s.ID)
	gate.AwaitReached()
	gate.Open()
	s.Await(rig.Finished)
	r.API.On("and the pears", mockapi.Say("The pears too."))
	r.Perch("send", s.ID, "and the pears")
	s.AwaitText("The pears too.")

	const offer = `"kind": "older_keeper"`
	await.Until(t, "the offer of a restart", func() bool { return strings.Contains(r.Perch("ls", "--json"), offer) })
	r.Perch("restart", s.ID)
	s.AwaitText("The pears too.")
	s.Await(rig.Idle, rig.Finished)
	if strings.Contains(r.Perch("ls", "--json"), offer) {
		t.Error("a restart is still on offer")
	}
}

func TestAHomeThatTheReleasedBuildWroteOpensWhole(t *testing.T) {
	t.Parallel()
	r, upgrade := asReleased(t)
	dir := r.Project("orchard")
	r.Sh(dir, "git init -q -b main && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first")
	r.Perch("workspace", "add", dir)
	r.Perch("prompt", "add", "sweep", "--text", "Sweep the yard", "--workspace", "orchard", "--schedule", "0 3 29 feb *")
	r.Perch("task", "new", "Prune the pears", "--workspace", "orchard")
	r.Perch("new", "--workspace", "orchard", "--worktree", "grafting", "--name", "closed", "--exec", "--", "cat")
	r.Perch("close", "closed")
	s := r.Claude("meadow")
	conversation := finishTurn(r, s).Conversation
	r.Perch("open", "https://orchard.test/review", "--pin", "--session", s.ID)
	startStreaming(r, s)
	r.Perch("send", s.ID, "then the plums")
	r.Quit()

	upgrade()
	if got := s.Await(rig.Idle).Conversation; got != conversation {
		t.Errorf("resumed %s, want %s", got, conversation)
	}
	for command, want := range map[string]string{
		"workspace ls": "orchard", "prompt ls": "sweep", "task ls --workspace orchard": "Prune the pears", "worktree ls": "grafting",
		"reopen --list": "closed", "ls --json": "https://orchard.test/review", "queue meadow": "then the plums",
	} {
		if got := r.Perch(strings.Fields(command)...); !strings.Contains(got, want) {
			t.Errorf("perch %s lacks %q: %s", command, want, got)
		}
	}
}
