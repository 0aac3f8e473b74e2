package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/base/qualified"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/status"
)

const (
	// freshWait is how long a list waits for a machine, before it makes do with what that last sent.
	freshWait = 1500 * time.Millisecond
	// outcomeWait is how long a prompt that was cut off waits for its link to come back.
	outcomeWait = 20 * time.Second
)

// on returns a client whose calls go to a session's machine, even those that otherwise stay on the desktop.
// The id that it returns is for that client.
func (m *Machines) on(id sessions.ID) (*api.Client, sessions.ID, error) {
	own, name := qualified.Split(id)
	if v, _ := m.view(name); v.client != nil {
		return v.client, own, nil
	}
	return nil, own, api.Unreachable(name)
}

// askAll returns what each machine gives, in their order. It asks them at once.
func askAll[T any](m *Machines, ask func(view) []T) []T {
	views := m.views.Get()
	answers := make([][]T, len(views))
	var asking sync.WaitGroup
	for i, v := range views {
		asking.Go(func() { answers[i] = ask(v) })
	}
	asking.Wait()
	return slices.Concat(answers...)
}

// list asks the machines, as what a script has just done may not have reached the State.
func (m *Machines) list(ctx context.Context) ([]service.Listed, error) {
	list, err := api.List.Call(ctx, m.own)
	tabs, owners := m.Client.Tabs.Get(), m.Client.PullOwners.Get()
	for _, s := range askAll(m, func(v view) []service.Listed { return m.listOn(ctx, v) }) {
		s.Tabs = tabs[string(s.ID)]
		if held, found := owners.HeldIn(string(s.ID)); found {
			s.Held = &held
		}
		list = append(list, s)
	}
	return list, err
}

func (m *Machines) listOn(ctx context.Context, v view) (list []service.Listed) {
	if v.client != nil {
		ctx, cancel := context.WithTimeout(ctx, freshWait)
		defer cancel()
		fresh, err := api.List.Call(ctx, v.client)
		if err == nil {
			for _, s := range slices.DeleteFunc(addList(nil, v, fresh), func(s service.Listed) bool { return s.ID == "" }) {
				s.Session = v.session(s.Session)
				list = append(list, s)
			}
			return list
		}
		v, _ = m.view(v.name)
	}
	if v.state == nil { // it has just been removed
		return nil
	}
	stats, children := v.state.Stats.Get(), v.shown(v.state.Children.Get())
	for _, s := range v.shown(v.state.Sessions.Get()) {
		w, _ := m.Client.Membership.Get().Of(string(s.ID))
		name, _ := qualified.Split(w.Name)
		for _, s := range append([]sessions.Session{s}, sessions.ChildrenOf(children, s.ID)...) {
			list = append(list, service.Listed{Session: s, Stats: stats[s.ID], Workspace: name})
		}
	}
	return list
}

// find takes a name that sessions on two machines have for ambiguous, as it is on one.
func (m *Machines) find(ctx context.Context, ref string) (sessions.Session, error) {
	s, err := api.Find.Call(ctx, m.own, ref)
	if len(m.views.Get()) == 0 || err == nil && string(s.ID) == ref {
		return s, err
	}
	known, _ := m.Client.Session(sessions.ID(ref))
	all := slices.Concat(m.own.Sessions.Get(), m.own.Children.Get())
	for _, listed := range askAll(m, func(v view) []service.Listed {
		if known.ID != "" && qualified.Machine(known.ID) != v.name { // one that is slow must not hold up the others
			return nil
		}
		return m.listOn(ctx, v)
	}) {
		all = append(all, listed.Session)
	}
	return sessions.Find(all, ref)
}

// wait goes on across a lost link or a restart of the app there, unless it is for that.
func (m *Machines) wait(ctx context.Context, w service.Waiting) (sessions.Session, error) {
	if _, isRemote := m.viewOf(w.Session); !isRemote {
		return api.Wait.Call(ctx, m.own, w)
	}
	if w.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, w.Timeout)
		defer cancel()
	}
	for ctx.Err() == nil {
		changed := m.views.Changed()
		client, own, err := m.on(w.Session)
		if err == nil {
			s, err := api.Wait.Call(ctx, client, service.Waiting{Session: own, States: w.States})
			if !errors.Is(err, api.ErrUnreachable) && !errors.Is(err, service.ErrWaitCutOff) {
				return s, err
			}
		} else if s, err := m.Client.Session(w.Session); err != nil || slices.Contains(w.States, status.Unreachable) {
			return s, err
		}
		awaitRetry(ctx, changed)
	}
	s, _ := m.Client.Session(w.Session)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return s, fmt.Errorf("timed out after %v: the session is still %s", w.Timeout, s.Status.State)
	}
	return s, service.ErrWaitCutOff
}

// awaitRetry returns when a link changes, or after a moment: one that was only slow does not change.
func awaitRetry(ctx context.Context, changed <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-changed:
	case <-time.After(time.Second):
	}
}

// move keeps a session among its own machine's.
func (m *Machines) move(ctx context.Context, r service.Moving) error {
	others := slices.DeleteFunc(slices.Clone(m.Client.Sessions.Get()), func(s sessions.Session) bool { return s.ID == r.Session })
	r.Index = len(slices.DeleteFunc(others[:min(max(r.Index, 0), len(others))], func(s sessions.Session) bool {
		return qualified.Machine(s.ID) != qualified.Machine(r.Session)
	}))
	client, err := m.clientFor(&r)
	if err != nil {
		return err
	}
	return api.Move.Call(ctx, client, r)
}

// resume shows the session here, as the machine that has the conversation cannot.
func (m *Machines) resume(ctx context.Context, r service.Resuming) (sessions.Session, error) {
	client, err := m.clientFor(&r)
	if err != nil {
		return sessions.Session{}, err
	}
	s, err := api.ResumeConversation.Call(ctx, client, r)
	if err == nil && client != m.own {
		err = api.Focus.Call(ctx, m.own, string(s.ID))
	}
	return s, err
}

// screen falls back on the last that was read, if the machine is unreachable.
func (m *Machines) screen(ctx context.Context, q service.ScreenQuery) (text string, err error) {
	if _, isRemote := m.viewOf(q.Session); !isRemote {
		return api.Screen.Call(ctx, m.own, q)
	}
	client, own, err := m.on(q.Session)
	if err == nil {
		text, err = api.Screen.Call(ctx, client, service.ScreenQuery{Session: own, Scrollback: q.Scrollback})
	}
	text = printable(text)
	gone := func(id sessions.ID, _ string) bool { _, err := m.Client.Session(id); return err != nil }
	m.mu.Lock()
	defer m.mu.Unlock()
	if last, kept := m.screens[q.Session]; kept && errors.Is(err, api.ErrUnreachable) {
		return last, nil
	}
	if err == nil && !q.Scrollback {
		maps.DeleteFunc(m.screens, gone)
		m.screens[q.Session] = text
	}
	return text, err
}

// printable drops what no screen holds, as the text goes to the user's own terminal as it is.
func printable(screen string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, screen)
}

// Deliver never sends a prompt twice. If the link is lost on the way, it asks the machine what became of it.
func (m *Machines) Deliver(ctx context.Context, message service.Message, shell bool) (agent.Delivery, error) {
	own, name := qualified.Split(message.Session)
	v, _ := m.view(name)
	if v.client == nil {
		return agent.Delivery{}, fmt.Errorf("%s %w, so the prompt was not sent", name, api.ErrUnreachable)
	}
	attempt := service.Attempt{ID: rand.Text(), Instance: v.instance, Message: service.Message{Session: own, Text: message.Text}, Shell: shell}
	delivery, err := api.SendOnce.Call(ctx, v.client, attempt)
	if !errors.Is(err, api.ErrUnsure) {
		return delivery, err
	}
	attempt.Text = ""
	ctx, cancel := context.WithTimeout(ctx, outcomeWait)
	defer cancel()
	for ctx.Err() == nil {
		changed := m.views.Changed()
		if v, _ := m.view(name); v.client != nil {
			if delivery, err := api.SendOutcome.Call(ctx, v.client, attempt); !errors.Is(err, api.ErrUnreachable) {
				return delivery, err
			}
		}
		awaitRetry(ctx, changed)
	}
	return agent.Delivery{}, fmt.Errorf("the link to %s was lost as the prompt was sent; look at the session before you send it again", name)
}

// Visit has a session's machine wake it, and count it as seen.
func (m *Machines) Visit(ctx context.Context, id sessions.ID) error {
	return api.Visit.Call(ctx, m.Client, id)
}

// Repos returns none if the machine does not say, and a bare number then goes through.
func (m *Machines) Repos(ctx context.Context, id sessions.ID) []pullowner.Repo {
	repos, _ := api.Repos.Call(ctx, m.Client, id)
	return repos
}

// continueAll leaves out the machines that are unreachable, whose tiles offer nothing.
func (m *Machines) continueAll(ctx context.Context) (service.Continued, error) {
	all, err := api.ContinueAll.Call(ctx, m.own)
	for _, v := range m.views.Get() {
		if v.client != nil {
			theirs, failure := api.ContinueAll.Call(ctx, v.client)
			all.Sessions, all.Failures = append(all.Sessions, theirs.Sessions...), append(all.Failures, theirs.Failures...)
			err = errors.Join(err, failure)
		}
	}
	return all, err
}

// awaitListed holds back a session that a call has made until a machine's State has it, as it comes on another stream.
func awaitListed(ctx context.Context, state *service.State, id sessions.ID) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for range latest.Changes(ctx, state.Sessions, state.Children) {
		if _, err := state.Session(id); err == nil {
			return
		}
	}
}
