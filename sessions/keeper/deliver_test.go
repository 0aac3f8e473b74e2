package keeper

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/status"
)

// fakeAgent has a program's status, and takes prompts as a test says.
type fakeAgent struct {
	agent.Follower
	address Address

	mu       sync.Mutex
	outcomes map[string]agent.Outcome // by a prompt's text, if not Delivered
	review   agent.Review
	got      []string
	// unmarked are the prompts that it got before the disk said so.
	unmarked []string
}

type fakeSender struct {
	agent.Sender
	agent *fakeAgent
	text  string
}

func (a *fakeAgent) NewSender(p agent.Prompt) agent.Sender {
	return fakeSender{a.Follower.NewSender(p), a, p.Text}
}

func (s fakeSender) Submit(context.Context, status.Readiness) agent.Delivery {
	a := s.agent
	a.mu.Lock()
	defer a.mu.Unlock()
	a.got = append(a.got, s.text)
	saved, _, _ := a.address.readQueue()
	if !slices.ContainsFunc(saved.Prompts, func(p savedPrompt) bool { return p.Text == s.text && p.Typed }) {
		a.unmarked = append(a.unmarked, s.text)
	}
	return agent.Delivery{Outcome: cmp.Or(a.outcomes[s.text], agent.Delivered), Reason: "not today"}
}

func (s fakeSender) Review(status.Readiness) agent.Review {
	s.agent.mu.Lock()
	defer s.agent.mu.Unlock()
	return s.agent.review
}

// queueRig is a keeper with a queue and a status, and no process.
type queueRig struct {
	*testing.T
	*keeper
	agent *fakeAgent
	ctx   context.Context
}

func withQueue(t *testing.T, outcomes map[string]agent.Outcome, test func(*queueRig)) {
	address := Address{Home: persist.Home{State: t.TempDir()}, ID: "a"}
	if err := os.MkdirAll(address.stateDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		r := &queueRig{T: t, agent: &fakeAgent{address: address, outcomes: outcomes}}
		r.launch()
		defer r.end()
		test(r)
	})
}

func (r *queueRig) launch() {
	k := &keeper{spec: Spec{Address: r.agent.address}}
	saved, _, err := k.takeOver()
	if err == nil {
		r.agent.Follower, err = agents.Of(agents.Exec).Follow(k, agent.Start{})
	}
	if err != nil {
		r.Fatal(err)
	}
	k.follower, k.tracker = r.agent, newTracker(State{}, r.agent, recap{})
	k.outbox = newOutbox(k, saved)
	r.keeper = k
	r.ctx, k.stop = context.WithCancel(r.Context())
	go k.outbox.run(r.ctx)
}

func (r *queueRig) end() {
	r.stop()
	<-r.outbox.stopped
}

func (r *queueRig) send(text string, want agent.Outcome) (id string) {
	r.Helper()
	d, err := r.outbox.send(r.ctx, text, false)
	if err != nil || d.Outcome != want {
		r.Fatalf("%s is %+v, %v; want %s", text, d, err, want)
	}
	return d.ID
}

func (r *queueRig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// expect checks the prompts that the agent has had, and why each of the others waits.
func (r *queueRig) expect(got string, reasons ...status.WaitReason) {
	r.Helper()
	synctest.Wait()
	var shown []status.WaitReason
	for _, q := range r.tracker.state.Get().Queue {
		shown = append(shown, q.WaitReason)
	}
	r.agent.mu.Lock()
	defer r.agent.mu.Unlock()
	if strings.Join(r.agent.got, " ") != got || !slices.Equal(shown, reasons) || r.agent.unmarked != nil {
		r.Fatalf("the agent got %q, of which %q unsaved, and the rest wait for %v", r.agent.got, r.agent.unmarked, shown)
	}
}

func TestPromptsWaitForTheTurnAndGoInOrder(t *testing.T) {
	withQueue(t, nil, func(r *queueRig) {
		r.send("one", agent.Delivered)
		r.tracker.report("state=working")
		r.send("two", agent.Waiting)
		cancelled := r.send("never", agent.Waiting)
		r.send("three", agent.Waiting)
		r.must(r.outbox.cancel(cancelled))
		r.expect("one", status.InTurn, status.Behind)
		r.tracker.report("state=done")
		r.expect("one two three")
	})
}

func TestSendAnywayPassesADraftButNeverADialog(t *testing.T) {
	withQueue(t, nil, func(r *queueRig) {
		r.tracker.typed([]byte("a draft"))
		id := r.send("one", agent.Waiting)
		r.expect("", status.Draft)
		r.tracker.report("state=blocked:kind=permission")
		r.must(r.outbox.sendAnyway(id))
		r.expect("", status.DialogUp)
		r.tracker.report("state=idle")
		r.expect("one")
	})
}

func TestAnUnconfirmedPromptGoesAgainOnlyIfItsAgentSaysThatIsSafe(t *testing.T) {
	for review, want := range map[agent.Review]string{agent.Arrived: "one two", agent.SafeToRetry: "one one two"} {
		withQueue(t, map[string]agent.Outcome{"one": agent.Waiting}, func(r *queueRig) {
			r.send("one", agent.Waiting)
			r.send("two", agent.Waiting)
			time.Sleep(time.Hour)
			r.expect("one", status.Unconfirmed, status.Behind)
			r.agent.mu.Lock()
			r.agent.review, r.agent.outcomes = review, nil
			r.agent.mu.Unlock()
			r.RecheckQueue()
			r.expect(want)
		})
	}
}

func TestABlockedPromptHoldsNothingUpAndStaysListedIfNobodyWasTold(t *testing.T) {
	withQueue(t, map[string]agent.Outcome{"bad": agent.Blocked}, func(r *queueRig) {
		r.send("bad", agent.Blocked)
		r.expect("bad")
		r.tracker.report("state=working")
		r.send("bad", agent.Waiting)
		r.send("good", agent.Waiting)
		r.tracker.report("state=done")
		r.expect("bad bad good", status.Blocked)
	})
}

func TestAfterARestartOnlyAFirstPromptGoesByItself(t *testing.T) {
	withQueue(t, map[string]agent.Outcome{"typed": agent.Waiting}, func(r *queueRig) {
		typed := r.send("typed", agent.Waiting)
		waiting := r.send("waiting", agent.Waiting)
		r.end()
		r.must(r.agent.address.SaveFirstPrompt("first"))
		r.launch()
		r.expect("typed first", status.MaybeSent, status.Carried)
		r.must(errors.Join(r.outbox.cancel(typed), r.outbox.sendAnyway(waiting)))
		r.expect("typed first waiting")
	})
}

func TestAPromptThatCannotBeSavedIsRefused(t *testing.T) {
	withQueue(t, nil, func(r *queueRig) {
		r.must(os.MkdirAll(filepath.Join(r.agent.address.queueFile(), "in the way"), 0o700))
		if d, err := r.outbox.send(r.ctx, "one", false); err == nil {
			r.Fatalf("it is %+v", d)
		}
		r.expect("")
	})
}
