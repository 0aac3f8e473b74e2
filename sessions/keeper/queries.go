package keeper

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"perch/sessions/agent"
)

// Responder answers a Question, with nothing if it has no opinion. Once ctx ends, it is too late.
type Responder func(ctx context.Context, q agent.Question) (answer string)

// query is a question to the app, or has its answer as the Text.
type query struct {
	Serial int `json:"serial"`
	agent.Question
}

// appQueries sends questions to the app that is watching, if one is.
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

func (c *appQueries) ask(q agent.Question) (answer string) {
	c.asking.Lock()
	defer c.asking.Unlock()
	c.serial++
	timeout := time.After(q.About.Timeout())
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
