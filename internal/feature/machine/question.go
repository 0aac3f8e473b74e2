package machine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"perch/internal/base/environ"
	"perch/internal/base/plain"
	"perch/internal/tool/ssh"
)

// AskpassVariable marks a perch that ssh has run to ask a question. It holds the Attempt to ask for.
const AskpassVariable = "PERCH_ASKPASS"

const (
	// stepTimeout is how long an attempt may make no progress, and answerTimeout how long once the user has a part in it.
	stepTimeout   = 30 * time.Second
	answerTimeout = 2 * time.Minute
)

var errDeclined = userError{errors.New("ssh's question was not answered")}

// attempt is one run of ssh.
type attempt struct {
	token string
	ended <-chan struct{}
	abort context.CancelCauseFunc
	timer *time.Timer
	// answers takes the answer to the status's Question. The manager's mu guards it.
	answers chan<- Answer
}

func (l *link) newAttempt(ctx context.Context) (context.Context, *attempt) {
	ctx, abort := context.WithCancelCause(ctx)
	a := &attempt{token: rand.Text(), ended: ctx.Done(), abort: abort}
	a.timer = time.AfterFunc(stepTimeout, func() {
		l.manager.change(func() {
			if l.status.Question.ID == "" {
				abort(ssh.ErrSilent)
				return
			}
			l.declined = true
			abort(errDeclined)
		})
	})
	l.manager.change(func() { l.attempt, l.status.Question = a, Question{} })
	return ctx, a
}

func (a *attempt) withAskpass(program ssh.Program, askpass string) ssh.Program {
	program.Env = environ.With(program.Env, "SSH_ASKPASS="+askpass, "SSH_ASKPASS_REQUIRE=force", AskpassVariable+"="+a.token)
	return program
}

// QuestionKind says what sort of answer ssh wants.
type QuestionKind string

// The kinds.
const (
	// Secret wants a passphrase, a password or a code.
	Secret QuestionKind = "secret"
	// Confirmation wants yes or no, as for a host key.
	Confirmation QuestionKind = "confirmation"
	// Notice wants nothing. It goes once the user has done as it says, such as to touch a key.
	Notice QuestionKind = "notice"
)

// Question is one of ssh's. Its text may be the machine's, and is a few printable lines.
type Question struct {
	ID   string       `json:"id"`
	Kind QuestionKind `json:"kind"`
	Text string       `json:"text"`
	// InTerminal says that a command shows it, so that the windows need not.
	InTerminal bool `json:"in_terminal,omitempty"`
}

// Asking is a question as ssh puts it.
type Asking struct {
	Attempt string `json:"attempt"`
	Text    string `json:"text"`
	// Hint is the value of SSH_ASKPASS_PROMPT.
	Hint string `json:"hint,omitempty"`
}

func (a Asking) question() Question {
	q := Question{ID: rand.Text(), Kind: Secret}
	switch {
	case a.Hint == "none":
		q.Kind = Notice
	case a.Hint == "confirm", strings.Contains(a.Text, "(yes/no"):
		q.Kind = Confirmation
	}
	const maxLines = 12
	lines := strings.Split(strings.TrimSpace(a.Text), "\n")
	lines = lines[max(0, len(lines)-maxLines):]
	for i, line := range lines {
		lines[i] = plain.Line(line, 300)
	}
	q.Text = strings.Join(lines, "\n")
	return q
}

// Ask puts a question to the user, and returns the answer. Without one it ends ssh, which would go on to try an empty password.
func (m *Manager) Ask(ctx context.Context, asking Asking) (string, error) {
	q, answers := asking.question(), make(chan Answer, 1)
	l, a, err := m.pose(asking.Attempt, q, answers)
	if err != nil {
		return "", err
	}
	defer m.change(func() {
		if l.status.Question.ID == q.ID {
			l.status.Question = Question{}
		}
	})
	a.timer.Reset(answerTimeout)
	select {
	case answer := <-answers:
		a.timer.Reset(answerTimeout) // a second factor may follow, on the user's phone
		if q.Kind == Confirmation {
			return "yes", nil
		}
		return answer.Text, nil
	case <-a.ended:
		return "", errDeclined
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (m *Manager) pose(token string, q Question, answers chan<- Answer) (l *link, a *attempt, err error) {
	m.change(func() {
		i := slices.IndexFunc(m.links, func(l *link) bool { return l.attempt != nil && l.attempt.token == token })
		if i < 0 {
			err = errors.New("no connection waits for that")
			return
		}
		l, a = m.links[i], m.links[i].attempt
		if q.Kind != Notice && !l.InTerminal && (!m.config.HasWindows || l.declined) {
			err = userError{fmt.Errorf("ssh has a question for you: %s", plain.Line(q.Text, 400))}
			a.abort(err)
			return
		}
		q.InTerminal = l.InTerminal
		l.status.Question, a.answers = q, answers
	})
	return l, a, err
}

// Answer is the user's to a Question.
type Answer struct {
	Question string `json:"question"`
	// Text is for a Secret. A Confirmation that is not declined is agreed to.
	Text     string `json:"text,omitempty"`
	Declined bool   `json:"declined,omitempty"`
}

// Answer settles a question. It does no I/O.
func (m *Manager) Answer(_ context.Context, answer Answer) (err error) {
	m.change(func() {
		i := slices.IndexFunc(m.links, func(l *link) bool { return l.status.Question.ID == answer.Question })
		if i < 0 || answer.Question == "" {
			err = errors.New("ssh no longer waits for that answer")
			return
		}
		l := m.links[i]
		l.status.Question, l.declined = Question{}, answer.Declined
		if answer.Declined {
			l.attempt.abort(errDeclined)
			return
		}
		l.attempt.answers <- answer
	})
	return err
}
