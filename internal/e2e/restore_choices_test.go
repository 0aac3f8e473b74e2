//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

const (
	shiftTab     = "\x1b[Z"
	planMode     = "plan mode on"
	acceptsEdits = "accept edits on"
)

func TestARestartKeepsTheLastPermissionModeAndNeverGainsOne(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", "--", "--permission-mode", "acceptEdits")
		restart := func() {
			r.Perch("restart", s.ID)
			s.AwaitText(harvested)
			s.Await(rig.Idle, rig.Finished)
		}
		finishTurn(r, s)
		restart()
		s.AwaitText(acceptsEdits)

		s.AnswerBy(acceptsEdits, func() { s.Type(shiftTab) })
		s.AwaitText(planMode)
		for range 2 {
			restart()
			s.AwaitText(planMode)
		}

		// Round to the mode that asks, which the two versions name differently.
		for s.Shows(planMode) || s.Shows(acceptsEdits) || s.Shows("auto mode") {
			before := s.Screen()
			s.Type(shiftTab)
			await.Until(t, "the mode to change", func() bool { return s.Screen() != before })
		}
		restart()
		if s.Shows(planMode) || s.Shows(acceptsEdits) {
			t.Fatalf("it does not ask:\n%s", s.Screen())
		}

		// Claude has not told of a switch when it is killed.
		s.Type(shiftTab)
		s.AwaitText(acceptsEdits)
		await.Must(t, s.Info().PID.Signal(syscall.SIGKILL))
		s.Await(rig.Error)
		restart()
		s.AwaitText(planMode)
	})
}

func TestASessionInClaudesOwnWorktreeIsRestoredThere(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		dir := r.Project("") // Claude makes a worktree only where it was itself trusted
		r.Sh(dir, "git init -q -b main && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first")
		s := r.NewIn(dir, "orchard", "--", "--worktree", "pruning")
		s.AwaitPrompt()
		finishTurn(r, s)
		await.Must(t, os.WriteFile(filepath.Join(dir, ".claude", "worktrees", "pruning", "pears.txt"), []byte("ripe\n"), 0o600))
		r.Quit()
		r.Launch()
		s.AwaitText(harvested)
		s.Await(rig.Idle, rig.Finished)
		await.Until(t, "the worktree's branch on the tile", func() bool { return strings.Contains(r.Perch("ls", "--json"), `"branch": "worktree-pruning"`) })
		if diff := r.Perch("diff", s.ID); !strings.Contains(diff, "pears.txt") {
			t.Fatalf("the diff is not of the worktree: %q", diff)
		}
	})
}

func TestAConversationWhoseTranscriptWasDeletedIsNotReplaced(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		conversation := finishTurn(r, s).Conversation
		r.Quit()
		await.Must(t, os.RemoveAll(filepath.Join(r.Home, ".claude", "projects")))
		r.Launch()
		awaitReceipt(t, r, "0 restored, 0 on the way, 1 failed\norchard failed: its conversation's transcript is missing")
		if got := s.Info().Conversation; got != conversation {
			t.Fatalf("the conversation is %s, want %s", got, conversation)
		}
		r.Perch("restart", s.ID, "--fresh")
		s.AwaitPrompt()
	})
}
