//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// The main job again, from a worktree's first turn to its restore, on a machine that somebody works on.
func TestTheMainJobInALivedInHome(t *testing.T) {
	t.Parallel()
	for shell, claude := range map[rig.Shell]rig.Claude{rig.Zsh: rig.Current, rig.Fish: rig.Older} {
		t.Run(fmt.Sprint(shell, " and ", claude), func(t *testing.T) {
			t.Parallel()
			options := fullDesktop()
			options.Claude = claude
			r := rig.New(t, options)
			proxy, dir := r.LiveIn(shell), r.Fork("orchard")
			r.Sh(dir, "direnv allow")
			r.Launch()

			s := r.NewIn(dir, "pruner", "--worktree", "prune")
			s.AwaitPrompt()
			s = r.Handle(s.Info())
			if got := r.Sh(s.Dir, "cat news map.bin vendor/stock; git status --short"); got != "ripe\nrows of trees\nseeds" {
				t.Errorf("the worktree has %q", got)
			}
			if notes := fmt.Sprint(s.Info().Notes); !strings.Contains(notes, "run npm install first") {
				t.Errorf("the notes are %s", notes)
			}
			wantNote(t, s, "direnv has blocked") // that it is allowed in the main checkout is not enough
			r.Sh(s.Dir, "direnv allow")
			r.Perch("restart", s.ID)
			s.AwaitPrompt()
			s.AwaitText("working for the-cider-press")
			wantNote(t, s, "")

			const command = `echo "$FROM_STARTUP for $CLIENT" | tee picked`
			r.API.On(harvest, mockapi.Bash(command), mockapi.Say(harvested))
			openEditor(r)
			expectSend(t, r, s, harvest, "delivered")
			s.Await(rig.NeedsPermission)
			awaitBadge(t, r, amber, "1 waiting")
			r.Desktop.AwaitNotice("tee picked")
			r.Perch("allow", s.ID)
			awaitResult(t, r, "yes for the-cider-press")
			awaitTail(s, rig.Finished, harvested)
			await.Until(t, "the user's own hook to run", func() bool { return r.Sh(r.Home, "cat turns || true") == "the-cider-press" })
			conversation := s.Info().Conversation

			r.Quit()
			r.Launch()
			s.AwaitText(harvested)
			s.AwaitText("working for the-cider-press")
			r.API.On(followUp, mockapi.Say("Still here."))
			r.Perch("send", s.ID, followUp)
			awaitTail(s, rig.Finished, "Still here.")
			if got := s.Info().Conversation; got != conversation {
				t.Errorf("the conversation went from %s to %s", conversation, got)
			}
			passed, refused := proxy.Seen()
			if passed == 0 || slices.ContainsFunc(refused, func(url string) bool { return strings.Contains(url, "127.0.0.1") }) {
				t.Errorf("the proxy passed on %d requests, and refused %q", passed, refused)
			}
		})
	}
}
