package threads

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"perch/internal/base/pullurl"
	"perch/sessions/agent"
	"perch/sessions/status"
)

// Send starts a turn in a thread, or in a new one if it is empty. The briefing, if any, is for the model and not the user.
type Send func(ctx context.Context, thread, prompt, briefing string) error

// Follower is the part of an agent.Follower that such agents share. Each embeds it, and adds Setup, Run and Close.
type Follower struct {
	keeper  agent.Keeper
	send    Send
	machine *Machine // guarded by the keeper's Update and View

	mu      sync.Mutex // guards briefed
	briefed string     // the last thread that was
}

// NewFollower returns a Follower for a launch. Of l it needs only what start does not tell.
func NewFollower(k agent.Keeper, start agent.Start, l Launch, send Send) *Follower {
	l.Serial, l.Prompted, l.Unseen = rand.N(90_000), start.Prompted, start.Unseen
	return &Follower{keeper: k, send: send, machine: NewMachine(l, time.Now())}
}

// Machine implements agent.Follower.
func (f *Follower) Machine() status.Machine { return f.machine }

// Updated has nothing to do.
func (f *Follower) Updated() {}

// EraseReturnedPrompt has nothing to do, as the app is never asked about a typed prompt.
func (f *Follower) EraseReturnedPrompt(context.Context) error { return nil }

// OnScreen returns the thread that was last Shown.
func (f *Follower) OnScreen() (thread string) {
	f.keeper.View(func(time.Time) { thread = f.machine.shown })
	return thread
}

// Take passes events to the journal, the app and the status, in order.
func (f *Follower) Take(ctx context.Context, events ...Event) {
	for _, e := range events {
		var reminder string
		switch e.Kind {
		case TurnStarted:
			f.announceTypedTurn(e.Thread)
		case ToolStarted:
			f.keeper.RestoreFiles()
		case ToolEnded:
			for _, url := range pullurl.Created(e.Text, e.Output) {
				f.keeper.Record(agent.Entry{Kind: agent.PullRequestMade, Subject: url, At: time.Now()})
			}
		case FileEdited:
			f.keeper.Record(agent.Entry{Kind: agent.FileEdited, Subject: e.Text, At: time.Now()})
		case TurnCompleted:
			reminder = f.reminder(e.Thread)
		}
		f.keeper.Update(func(now time.Time) {
			f.machine.Apply(e, now)
			if reminder != "" {
				f.machine.expectTurn(now)
			}
		})
		if reminder != "" {
			go f.deliver(ctx, e.Thread, reminder, "")
		}
	}
	f.keeper.RecheckQueue() // what a prompt waits for can change while the status does not
}

func (f *Follower) ask(about agent.Topic) string {
	if !f.keeper.AppWatches() {
		return ""
	}
	return f.keeper.Ask(agent.Question{About: about})
}

// announceTypedTurn has the app note the files. The agent does not wait for that, but its model takes longer.
func (f *Follower) announceTypedTurn(thread string) {
	var typed bool
	f.keeper.View(func(now time.Time) {
		m := f.machine
		typed = (thread == m.shown || m.shown == "") && !m.thread(thread).busy() && !now.Before(m.expectedUntil)
	})
	if typed {
		go f.ask(agent.AboutTurn)
	}
}

// reminder asks the app whether the work must go on, once all of it is done.
func (f *Follower) reminder(thread string) string {
	var done bool
	f.keeper.View(func(time.Time) {
		m := f.machine
		done = thread == m.shown && m.thread(thread).busy() && len(m.background()) == 0 && len(m.requests) == 0
	})
	if !done {
		return ""
	}
	return f.ask(agent.AboutStop)
}

// Lose says that nothing more will be heard. An agent that quits hangs up first, which is no error, so it waits a moment.
func (f *Follower) Lose(ctx context.Context, cause string) {
	const exitsWithin = 5 * time.Second
	select {
	case <-time.After(exitsWithin):
		f.Take(ctx, Event{Kind: Lost, Text: cause})
	case <-ctx.Done():
	}
}
