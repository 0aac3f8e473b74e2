//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestAFirstPromptIsInNobodysArgumentsAndArrivesExactly(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		long := "![plan](plan.png)\n\n" + strings.Repeat("Prune the row of \"pears\" and its 日本語 labels.\n", 400) + "Last."
		const operand = "water the seedlings"
		first, second := r.New("orchard", "--prompt", long), r.New("nursery", "--", operand)
		awaitPrompted(t, r, " "+long) // the space keeps it from being a shell command
		awaitPrompted(t, r, operand)
		first.Await(rig.Finished)
		second.Await(rig.Finished)
		saved, err := os.ReadFile(filepath.Join(r.PerchHome(), "sessions.json"))
		await.Must(t, err)
		public := string(saved)
		for _, p := range r.Processes() {
			public += strings.Join(p.Args(), " ")
		}
		if !strings.Contains(public, "--settings") || strings.Contains(public, "Prune") || strings.Contains(public, operand) {
			t.Fatalf("the arguments and the saved sessions are %s", public)
		}
	})
}

func TestAFirstPromptOutlivesKillsAndAStartUpDialogAndGoesOnce(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.API.On(harvest, mockapi.Say(harvested))
		s := r.NewIn(filepath.Dir(r.WriteFile("elsewhere/file", "")), "stranger", "--prompt", harvest)
		crash := func() {
			info := s.Info()
			r.Kill()
			await.Must(t, info.Keeper.Signal(syscall.SIGKILL))
			_ = info.PID.Signal(syscall.SIGKILL) // it may have gone with its terminal
			await.Until(t, "the session to be gone", func() bool { return !info.Keeper.Alive() && !info.PID.Alive() })
			r.Launch()
		}
		s.AwaitText(trust)
		crash()
		acceptTrust(s)
		awaitPrompted(t, r, harvest)
		s.Await(rig.Finished)
		await.Until(t, "the queue to empty", func() bool { return r.Perch("queue", s.ID) == "" })
		s.AwaitTranscript(harvested)

		crash()
		s.Await(rig.Finished, rig.Idle) // it is still unread, unless the kill came before that was saved
		s.AwaitText("❯")
		expectSend(t, r, s, followUp, "delivered")
		awaitPrompted(t, r, followUp)
		requests, times := r.API.Requests(), 0
		for _, m := range requests[len(requests)-1].Messages {
			times += strings.Count(m.Content.String(), harvest)
		}
		if times != 1 {
			t.Fatalf("the first prompt was sent %d times", times)
		}
	})
}
