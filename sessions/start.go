package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Spec says what session to start.
type Spec struct {
	// ID, if set, comes from NewID. It lets a caller note things about a session before its launch.
	ID   ID     `json:"-"`
	Dir  string `json:"dir"`
	Name string `json:"name,omitempty"`
	// Label is the name of what the session was started from. It stands until the user gives another.
	Label  string `json:"label,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	// Task names the session until its agent has a title for it.
	Task string `json:"-"`
	// Conversation is a past one to pick up. Transcript may say where it is, which can be outside the agent's usual folder.
	Conversation string `json:"conversation,omitempty"`
	Transcript   string `json:"transcript,omitempty"`
	// Kind chooses the agent. It is empty for the default one, and with Exec.
	Kind agent.Kind `json:"agent,omitempty"`
	// Args are for the agent or, with Exec, the whole command of another program.
	Args []string `json:"args,omitempty"`
	Exec bool     `json:"exec,omitempty"`
	// Rerun has a restore run that command again. Otherwise it comes back cut off.
	Rerun bool `json:"rerun,omitempty"`
	// Env is the environment of the command that asks for the session, if one does. It is never saved.
	Env launch.Env `json:"env,omitempty"`
	// Scheduled marks a schedule's run. Unless the user types in it, it does not join the Closed.
	Scheduled bool `json:"-"`
}

// Agent returns the agent that spec asks for.
func (spec Spec) Agent() agent.Agent { return agents.Of(kindOf(spec.Kind, spec.Exec)) }

// kindOf reads the two fields that choose an agent. Exec is the older, and stays for the sake of saved files.
func kindOf(kind agent.Kind, exec bool) agent.Kind {
	if exec {
		return agents.Exec
	}
	return kind
}

var errQuitting = errors.New("Perch is quitting") //nolint:staticcheck // a proper name

// Start adds a session and launches it. A launch that fails leaves the session in
// the list with the cause, and is no error here; a Spec that makes no sense is.
func (m *Manager) Start(spec Spec) (ID, error) { return m.start(spec, intentRunning, false) }

func (m *Manager) start(spec Spec, first intent, unplaced bool) (ID, error) {
	if err := spec.Check(); err != nil {
		return "", err
	}
	if spec.Conversation != "" {
		env, _ := m.config.Environment(context.Background(), spec.Dir, spec.Env) // the launch shows any warning
		if _, found := spec.Agent().FindTranscript(env, spec.Conversation, spec.Transcript); !found {
			return "", fmt.Errorf("there is no conversation %q to pick up", spec.Conversation)
		}
	}
	if spec.Prompt == "" {
		spec.Args, spec.Prompt = spec.Agent().TakePrompt(spec.Args)
	}
	if spec.Kind == agents.Default().Kind() {
		spec.Kind = "" // which every version of Perch can read
	}
	e := m.newEntry(record{
		ID: cmp.Or(spec.ID, NewID()), Intent: first, Name: cleanName(spec.Name), Dir: filepath.Clean(spec.Dir), Args: spec.Args,
		Kind: spec.Kind, Exec: spec.Exec, Unplaced: unplaced, Task: cleanName(spec.Task),
		Label: cleanName(spec.Label), Conversation: spec.Conversation, Transcript: spec.Transcript, Rerun: spec.Rerun, Scheduled: spec.Scheduled,
	})
	e.callerEnv = spec.Env
	id := e.record.ID
	return id, m.add(e, spec.Prompt)
}

// Check says why spec makes no sense, if it does not.
func (spec Spec) Check() error {
	a := spec.Agent()
	switch badArgs := a.CheckArgs(spec.Args); {
	case !filepath.IsAbs(spec.Dir):
		return fmt.Errorf("the folder %q is not an absolute path", spec.Dir)
	case spec.Exec && spec.Kind != "":
		return errors.New("--agent cannot go with --exec, which runs any command")
	case badArgs != nil:
		return badArgs
	case spec.Rerun && a.Can().Resume:
		return errors.New("--restart goes with --exec; an agent is always restored")
	case spec.Prompt != "" && !a.Can().Prompt, spec.Conversation != "" && !a.Can().Resume:
		return errors.New("--prompt and --conversation are for an agent, and cannot go with --exec")
	}
	return errors.Join(a.CheckPrompt(spec.Args, spec.Prompt), keeper.CheckPrompt(spec.Prompt))
}

// NewID returns an unused id.
func NewID() ID { return ID(persist.NewID(6)) }

func (m *Manager) newEntry(r record) *entry {
	return &entry{address: m.Address(r.ID), record: r, state: starting(), unwatch: func() {}}
}

func starting() keeper.State {
	return keeper.State{Status: status.Snapshot{State: status.Starting, Since: time.Now()}}
}

func (m *Manager) add(e *entry, prompt string) (err error) {
	e.lifecycle.Lock()
	defer e.lifecycle.Unlock()
	var wasClosed []record
	m.change(func() {
		switch {
		case m.quitting:
			err = errQuitting
		case len(m.entries) >= MaxSessions:
			err = fmt.Errorf("there are %d sessions, which is the limit; close one first", MaxSessions)
		case slices.ContainsFunc(m.entries, func(other *entry) bool { return other.record.ID == e.record.ID }):
			err = fmt.Errorf("session %s is open already", e.record.ID)
		case e.record.Parent != "" && !m.hasTile(e.record.Parent):
			err = notFound(string(e.record.Parent))
		case e.record.Parent != "":
			e.record.Label = m.freeLabel(e.record)
			m.entries = append(m.entries, e)
		default:
			m.entries = append(m.entries, e)
			if i := slices.IndexFunc(m.closed, func(r record) bool { return r.ID == e.record.ID }); i >= 0 {
				wasClosed = []record{m.closed[i]}
				m.setClosed(slices.Delete(m.closed, i, i+1))
			}
		}
	})
	if err != nil {
		return err
	}
	if err = e.address.SaveFirstPrompt(prompt); err == nil {
		err = m.save() // before the launch, so that no crash leaves a keeper that nobody knows of
	}
	if err != nil {
		if len(wasClosed) == 0 {
			_ = e.address.Forget() // leftover files do no harm
		}
		m.change(func() {
			m.remove(e)
			m.setClosed(slices.Concat(wasClosed, m.closed))
		})
		return notStarted(err)
	}
	if r, _ := m.read(e); r.Intent == intentPreparing {
		m.showSavedQueue(e)
		return nil
	}
	m.launch(e, m.environment(e))
	return nil
}

// remove is called under m.mu.
func (m *Manager) remove(e *entry) {
	m.entries = slices.DeleteFunc(m.entries, func(other *entry) bool { return other == e })
}

func notStarted(unsaved error) error {
	return fmt.Errorf("the session was not started, as it cannot be saved: %w", unsaved)
}

// withSession runs do while nothing else can start or stop the session.
func (m *Manager) withSession(id ID, do func(*entry) error) error {
	e, err := m.entry(id)
	if err != nil {
		return err
	}
	e.lifecycle.Lock()
	defer e.lifecycle.Unlock()
	if err := m.usable(e); err != nil {
		return err
	}
	return do(e)
}

func (m *Manager) read(e *entry) (record, keeper.State) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return e.record, e.state
}

// usable fails if e was closed, or a quit began, while the caller waited for e.lifecycle.
func (m *Manager) usable(e *entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.quitting:
		return errQuitting
	case !slices.Contains(m.entries, e):
		return notFound(string(e.record.ID))
	}
	return nil
}
