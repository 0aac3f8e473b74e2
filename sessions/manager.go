// Package sessions is the list of sessions: it launches them, follows their keepers,
// saves what is needed to bring them back, and closes them.
//
// Only Close removes a session. Whatever else goes wrong with one, it stays in the
// list with the cause, and no other is touched.
package sessions

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/keeper"
	"perch/sessions/launch"
	"perch/sessions/status"
)

const (
	maxName = 120
	// MaxSessions is far above what one machine has memory for, and stops a runaway script.
	MaxSessions = 500
	maxClosed   = 50
)

// Config is what a Manager needs.
type Config struct {
	Home persist.Home
	// Executable is the perch binary that runs keepers, and Launcher a path to it that outlasts updates.
	Executable, Launcher string
	Version              string
	// Environment returns what a session in dir starts with. caller is that of the command which asked
	// for the session, if one did. It may wait for a shell, and its result is usable despite a warning.
	Environment func(ctx context.Context, dir string, caller launch.Env) (env launch.Env, warning error)
	// Admit, if set, says why a session must not be launched now.
	Admit func(Session) error
	// Prepare, if set, has the last word on a session's environment at each of its launches.
	Prepare func(s Session, env launch.Env) launch.Env
	// Allowed are commands that the agent may run, with any arguments, without asking.
	Allowed []string
	// Writable, if set, returns the folders that a session's commands may write to under the agent's sandbox.
	Writable func(id ID, dir string) []string
	// Scrollback returns the number of lines that a new session keeps.
	Scrollback func() int
	// SleepAfter, if set, returns how long a session may be idle before it goes to sleep, or zero for never.
	SleepAfter func() time.Duration
	Log        *slog.Logger
}

// Manager owns the sessions of one home. It is safe for concurrent use.
type Manager struct {
	config     Config
	list       latest.Value[[]Session]
	children   latest.Value[[]Session]
	closedList latest.Value[[]Session]
	receipt    latest.Value[Receipt]
	saveError  latest.Value[error]
	unknown    latest.Value[error]
	responder  latest.Value[Responder]

	saving sync.Mutex // keeps saves in order, and guards the fields below; taken before mu
	file   listFile
	// interim has the sessions that were started while file could not be read.
	interim      listFile
	stillUnknown error
	onDisk       saved
	marks        []string

	mu       sync.Mutex // guards the fields below, and each entry's record and state
	entries  []*entry
	closed   []record
	quitting bool

	startingChild keylock.Map // by parent and role

	closing sync.RWMutex // read-locked by each close in progress, so Lock waits for them
}

// entry is one session.
type entry struct {
	address keeper.Address
	looking latest.Value[bool]

	callerEnv launch.Env // never saved
	// stoppedCause is what markStopped last found, and is its alone.
	stoppedCause string

	record       record
	missing      Missing
	unresponsive unresponsive
	// env is that of its last launch by this app, in which to look for its transcript.
	env       launch.Env
	state     keeper.State
	restoring restoring
	// inConversation says that it has, or is about to have, a process in its conversation.
	inConversation bool
	// markedAt is when the user last marked it unread.
	markedAt time.Time

	lifecycle sync.Mutex // one start or stop at a time; taken before Manager.mu
	unwatch   func()     // guarded by lifecycle
	due       bool       // to be restored; guarded by lifecycle
}

// NewManager returns a Manager with no sessions. Open loads them.
func NewManager(config Config) *Manager {
	m := &Manager{config: config}
	m.file.File, m.interim.File = savedFile(config.Home, listName), savedFile(config.Home, interimName)
	return m
}

// List is the sessions that have tiles, in the user's order.
func (m *Manager) List() latest.Reader[[]Session] { return &m.list }

// SaveError is why the list could not be saved last time, or nil.
func (m *Manager) SaveError() latest.Reader[error] { return &m.saveError }

// Unknown says why the saved list could not be read, or nil. Until then, sessions may exist that are not in List.
func (m *Manager) Unknown() error { return m.unknown.Get() }

// ReadError follows Unknown.
func (m *Manager) ReadError() latest.Reader[error] { return &m.unknown }

// Address returns the way to a session's keeper.
func (m *Manager) Address(id ID) keeper.Address {
	return keeper.Address{Home: m.config.Home, ID: string(id)}
}

// change runs edit under the lock and publishes the result.
func (m *Manager) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit()
	list, children, commands := make([]Session, 0, len(m.entries)), []Session(nil), map[ID][]string{}
	for _, e := range m.entries {
		s := e.session()
		s.OlderKeeper = e.state.Keeper != 0 && e.state.Version != m.config.Version
		if s.Parent == "" {
			list = append(list, s)
			continue
		}
		children = append(children, s)
		if command := s.runningCommand(); command != "" {
			commands[s.Parent] = append(commands[s.Parent], command)
		}
	}
	for i, s := range list {
		list[i].ChildCommands = commands[s.ID]
	}
	m.noteIdle(list, children)
	if !reflect.DeepEqual(children, m.children.Get()) {
		m.children.Set(children)
	}
	m.list.Set(list)
	if receipt := m.buildReceipt(); !reflect.DeepEqual(receipt, m.receipt.Get()) {
		m.receipt.Set(receipt)
	}
}

// all returns the sessions and then their children.
func (m *Manager) all() []Session { return slices.Concat(m.list.Get(), m.children.Get()) }

// session is called under Manager.mu.
func (e *entry) session() Session {
	r := e.record
	s := Session{
		ID: r.ID, Name: r.name(), Dir: r.Dir, Kind: r.kind(), Rerun: r.Rerun, CutOff: r.CutOff, Missing: e.missing, Warning: r.Warning,
		PID: e.state.PID, Keeper: e.state.Keeper, Status: e.unresponsive.apply(e.state.Status), Queue: e.state.Queue, Journaled: e.state.JournalVersion,
		Preparing: r.Intent == intentPreparing, Unplaced: r.Unplaced,
		Parent: r.Parent, Role: r.Role, Command: cmp.Or(r.Command, e.state.Foreground), LastLine: e.state.LastLine, Ports: e.state.Ports,
		Said: r.Transcript != "" && !r.Blank, Earlier: r.Earlier, Stopped: e.state.Stopped, Detached: e.state.Detached,
	}
	// These outlast a keeper.
	s.Status.Conversation, s.Status.Transcript, s.Status.Cwd, s.Status.Used = r.Conversation, r.Transcript, r.Cwd, r.Used
	if s.Status.PermissionMode == "" && !s.Status.ModeSwitched {
		s.Status.PermissionMode, s.Status.ModeSwitched = r.Mode, r.ModeSwitched
	}
	if r.Unread && s.Status.State == status.Idle {
		s.Status.State = status.Finished
	}
	s.Unread = s.Status.State == status.Finished || r.Unread && s.Status.State == status.Asleep
	return s
}

func (m *Manager) entry(id ID) (*entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.entries, func(e *entry) bool { return e.record.ID == id }); i >= 0 {
		return m.entries[i], nil
	}
	return nil, notFound(string(id))
}

func notFound(ref string) error {
	return fmt.Errorf("there is no session %q; perch ls lists them", ref)
}

// Find returns the session that ref names: by its id, else its name, else the start of its id.
// A child is not found by its name, which those of other parents share.
func Find(list []Session, ref string) (Session, error) {
	for _, matches := range []func(Session) bool{
		func(s Session) bool { return string(s.ID) == ref },
		func(s Session) bool { return s.Parent == "" && s.Name == ref },
		func(s Session) bool { return s.Parent == "" && strings.EqualFold(s.Name, ref) },
		func(s Session) bool { return ref != "" && strings.HasPrefix(string(s.ID), ref) },
	} {
		var ids []string
		var found Session
		for _, s := range list {
			if matches(s) {
				found, ids = s, append(ids, string(s.ID))
			}
		}
		if len(ids) > 1 {
			return Session{}, fmt.Errorf("%q could be any of %s; give one of those ids", ref, strings.Join(ids, ", "))
		}
		if len(ids) == 1 {
			return found, nil
		}
	}
	return Session{}, notFound(ref)
}

func cleanName(name string) string { return plain.Line(name, maxName) }

// Rename sets the user's name for a session. An empty one brings the automatic name back.
func (m *Manager) Rename(id ID, name string) error {
	return m.edit(id, func(e *entry) { e.record.Name = cleanName(name) })
}

// Move puts a session at index in the list.
func (m *Manager) Move(id ID, index int) error {
	return m.edit(id, func(e *entry) {
		var others, children []*entry
		for _, other := range m.entries {
			if other.record.Parent != "" {
				children = append(children, other)
			} else if other != e {
				others = append(others, other)
			}
		}
		if m.hasTile(id) {
			m.entries = slices.Concat(slices.Insert(others, min(max(index, 0), len(others)), e), children)
		}
	})
}

func (m *Manager) edit(id ID, edit func(*entry)) error {
	e, err := m.entry(id)
	if err != nil {
		return err
	}
	m.change(func() { edit(e) })
	return notSaved("it was changed", m.save())
}

// Look says whose terminal the user is looking at, if anyone's. That goes for its children too. It never blocks.
func (m *Manager) Look(id ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.entries {
		if looking := id != "" && cmp.Or(e.record.Parent, e.record.ID) == id; looking != e.looking.Get() {
			e.looking.Set(looking)
		}
	}
	m.noteIdle(m.list.Get(), m.children.Get())
}
