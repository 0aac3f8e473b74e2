//go:build e2e

package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// listedCard is a card as perch task ls --json gives it.
type listedCard struct{ ID, Title, Kind, Step string }

func listCards(t *testing.T, r *rig.Rig) (cards []listedCard) {
	t.Helper()
	await.Must(t, json.Unmarshal([]byte(r.Perch("task", "ls", "--json", "--workspace", "orchard")), &cards))
	return cards
}

// timesTold counts the texts in the newest conversation that match pattern.
func timesTold(r *rig.Rig, pattern string) (count int) {
	requests := r.API.Requests()
	for _, m := range requests[len(requests)-1].Messages {
		if regexp.MustCompile(pattern).MatchString(m.Content.String()) {
			count++
		}
	}
	return count
}

func TestASessionIsToldOfTheBoardAndFilesACardUnasked(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.Perch("workspace", "add", r.Project("orchard"))
		first := strings.TrimSpace(r.Perch("task", "new", "Prune the pears", "--workspace", "orchard"))
		s := r.Claude("orchard")
		r.API.On(harvest,
			mockapi.Bash(`perch task new "Rate limiter counts preflight requests" --kind bug`),
			mockapi.Bash("perch task ls"), mockapi.Bash("perch task move "+first+" doing"), mockapi.Say(harvested))
		s.Submit(harvest)
		if info := s.Await(rig.Finished, rig.NeedsPermission); info.State != rig.Finished {
			t.Fatalf("it had to ask: %s", info.Tail)
		}
		if cards := listCards(t, r); len(cards) != 2 || cards[0].Step != "doing" || cards[1].Kind != "bug" || cards[1].Title != "Rate limiter counts preflight requests" {
			t.Errorf("the cards are %+v", cards)
		}
		if timesTold(r, "This project has a task board") != 1 {
			t.Error("the model was not told of the board once")
		}

		// The leave covers those commands, and not what rides along with them.
		r.API.On("and tidy up", mockapi.Bash("perch task ls && perch task rm "+first))
		s.Submit("and tidy up")
		s.Await(rig.NeedsPermission)
	})
}

func TestTheStopGuardRefusesOnceAndRaisesNoAlert(t *testing.T) {
	onClaude(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		r.Perch("workspace", "add", r.Project("orchard"))
		id := strings.TrimSpace(r.Perch("task", "new", "Prune the pears", "--body", "Before the frost.", "--workspace", "orchard"))
		picked, answered := make(chan struct{}), make(chan struct{})
		r.API.On("Before the frost", mockapi.Subagent("climb the ladder"), mockapi.Say("A picker is on it."))
		r.API.On("climb the ladder", mockapi.Say("Pruned.").Until(picked))
		r.API.On("<task-notification>", mockapi.Say("All pruned."))
		r.API.On("is still in doing", mockapi.Say("It stays open.\n").Until(answered))
		r.Perch("task", "start", id, "--workspace", "orchard")
		s := r.Named("Prune the pears")

		// The first Stop only waits for the subagent.
		s.AwaitInfo("a rest beside the subagent", func(info rig.Info) bool { return info.State == rig.Finished && info.Activity.Subagents == 1 })
		countNoticesFromNow(r)
		close(picked)
		s.AwaitText("It stays open.")
		s.Stays(lull, rig.Working)
		if notices := r.Desktop.Notices(); len(notices) > 0 {
			t.Errorf("the refused Stop raised %+v", notices)
		}
		close(answered)
		s.Await(rig.Finished)
		r.Desktop.AwaitNotice("It stays open.")

		r.Kill()
		r.Launch()
		finishTurn(r, s)
		if timesTold(r, "still in doing. If the work is finished, run `perch task done "+id+"`") != 1 {
			t.Error("the model was not reminded exactly once")
		}
		if !slices.Equal(listCards(t, r), []listedCard{{id, "Prune the pears", "task", "doing"}}) {
			t.Errorf("the cards are %+v", listCards(t, r))
		}
	})
}
