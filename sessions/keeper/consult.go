package keeper

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"perch/hookserver"
	"perch/sessions/status"
)

// Topic is what a Question is about.
type Topic string

// The topics, and what comes of advice on each.
const (
	// AboutPrompt is one that the user typed. Claude shows the advice, and returns the prompt to its input box.
	AboutPrompt Topic = ""
	// AboutStart is the start of a conversation, or its compaction. The model is told the advice.
	AboutStart Topic = "start"
	// AboutStop is a turn that is about to end with no agent still at work. It goes on, with the advice as the reason.
	AboutStop Topic = "stop"
)

// patience is how long Claude waits for advice before it goes on without. A person waits on a prompt; the rest may read a disk.
func (t Topic) patience() time.Duration {
	if t == AboutPrompt {
		return 300 * time.Millisecond
	}
	return 1500 * time.Millisecond
}

// Question is what a keeper asks the app.
type Question struct {
	About Topic  `json:"about,omitempty"`
	Text  string `json:"text"`
}

// Adviser answers a Question, with nothing if it has no opinion. Once ctx ends, it is too late.
type Adviser func(ctx context.Context, q Question) (advice string)

// query is a question to the app, or has its answer as the Text.
type query struct {
	Serial int `json:"serial"`
	Question
}

// appQueries puts questions to the app that is watching, if one is.
type appQueries struct {
	questions chan query // taken by a watcher's writer
	answers   chan query
	watchers  atomic.Int32

	asking sync.Mutex // one question at a time; guards serial
	serial int
}

func newAppQueries() *appQueries {
	return &appQueries{questions: make(chan query), answers: make(chan query, 1)}
}

func (c *appQueries) ask(q Question) (advice string) {
	c.asking.Lock()
	defer c.asking.Unlock()
	c.serial++
	timeout := time.After(q.About.patience())
	for questions := c.questions; ; {
		select {
		case questions <- query{Serial: c.serial, Question: q}:
			questions = nil
		case answer := <-c.answers:
			if answer.Serial == c.serial { // else it came too late for its own question
				return answer.Text
			}
		case <-timeout:
			return ""
		}
	}
}

func (c *appQueries) answered(answer query) {
	select {
	case c.answers <- answer:
	default:
	}
}

// hook lets the app refuse a prompt or a Stop before the status hears of it, and brief a conversation that starts.
func (k *keeper) hook(ctx context.Context, e hookserver.Event) *hookserver.Reply {
	if e.Name == hookserver.PreToolUse {
		_ = k.listener.ensure() // the guard must be in place before a command runs; the next hook tries again
	}
	if e.Name == hookserver.UserPromptSubmit && e.Agent == "" {
		if note := k.outbox.announced(e); note != "" {
			k.tracker.hook(ctx, e)
			return hookserver.Told(e.Name, note)
		}
	}
	// The app that has just launched Claude may not be watching yet.
	expected := e.Name == hookserver.SessionStart && time.Since(k.tracker.launchedAt) < AboutStart.patience()
	if e.Agent != "" || k.queries.watchers.Load() == 0 && !expected {
		return k.tracker.hook(ctx, e)
	}
	switch {
	case e.Name == hookserver.UserPromptSubmit && e.WholePrompt():
		if reason := k.holdPrompt(e.Prompt); reason != "" {
			return hookserver.Blocked(reason)
		}
	case e.Name == hookserver.Stop && !status.AwaitsAgents(e):
		if reason := k.queries.ask(Question{About: AboutStop}); reason != "" {
			return hookserver.Told(e.Name, reason)
		}
	case e.Name == hookserver.SessionStart:
		k.tracker.hook(ctx, e)
		if briefing := k.queries.ask(Question{About: AboutStart}); briefing != "" {
			return hookserver.Told(e.Name, briefing)
		}
		return nil
	}
	return k.tracker.hook(ctx, e)
}
