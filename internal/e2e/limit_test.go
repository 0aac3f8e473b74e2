//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"syscall"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

const limited rig.State = "limited"

// subscriber has Claude Code act as for a subscription, which is what has usage limits.
func subscriber() rig.Options {
	return headless("ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=made-up")
}

func TestUsageLimitHoldsTheQueueAndRefusesSleep(t *testing.T) {
	onClaude(t, subscriber(), func(t *testing.T, r *rig.Rig) {
		resets := time.Now().Add(time.Hour).Truncate(time.Second)
		r.API.On(harvest, mockapi.UsageLimit(resets))
		s := r.Claude("orchard")
		s.Submit(harvest)
		if got := s.Await(limited, rig.Error); got.State != limited || strings.Contains(got.Tail, "will not continue") {
			t.Fatalf("got %+v", got)
		}
		var list []struct {
			ResumesAt time.Time `json:"resumes_at"`
		}
		await.Must(t, json.Unmarshal([]byte(r.Perch("ls", "--json")), &list))
		if !list[0].ResumesAt.Equal(resets) {
			t.Errorf("it resumes at %v, want %v", list[0].ResumesAt, resets)
		}
		if _, err := r.Try("", "sleep", s.ID); err == nil {
			t.Error("it was put to sleep")
		}

		r.Perch("send", s.ID, "prune the pears")
		s.Stays(lull, limited)
		if count := len(r.API.Requests()); count != 1 {
			t.Errorf("%d requests were spent on the limit", count)
		}
		s.Type(rig.Esc)
		awaitTail(s, limited, "will not continue")
	})
}

func TestTurnCutOffByALimitContinuesOnceAfterAKill(t *testing.T) {
	onClaude(t, subscriber(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		r.API.On(harvest, mockapi.UsageLimit(time.Now().Add(5*time.Second)))
		s.Submit(harvest)
		before := s.Await(limited)
		s.Stays(lull, limited) // Claude itself waits for half a minute after the reset, at least
		s.AwaitTranscript(harvest)

		r.Kill()
		for _, p := range append([]procs.PID{before.Keeper}, s.Processes()...) {
			_ = p.Signal(syscall.SIGKILL) // fails only if it has just ended
		}
		r.API.On(harvest, mockapi.Say(harvested))
		r.Launch()
		s.Await(rig.Finished)

		r.Quit()
		r.Launch()
		s.Await(rig.Finished)
		s.Stays(lull, rig.Finished)
		if count := len(r.API.Requests()); count != 2 {
			t.Errorf("%d requests, want the refused one and one more", count)
		}
	})
}

// Claude opens a dialog for such a limit, in which a queued prompt must not be typed.
func TestALimitThatIsDaysAwayHoldsTheQueueThroughClaudesQuestion(t *testing.T) {
	onClaude(t, subscriber(), func(t *testing.T, r *rig.Rig) {
		const question, waitHere = "What do you want to do?", "2"
		r.API.On(harvest, mockapi.UsageLimit(time.Now().Add(50*time.Hour)))
		s := r.Claude("orchard")
		s.Submit(harvest)
		s.AwaitText(question)
		r.Perch("send", s.ID, "prune the pears")
		s.Answer(question, waitHere)
		s.AwaitInfo("set to continue", func(info rig.Info) bool {
			return info.State == limited && !strings.Contains(info.Tail, "will not continue")
		})
		s.Stays(lull, limited)
		expectEqual(t, "the requests that were spent", len(r.API.Requests()), 1)
	})
}
