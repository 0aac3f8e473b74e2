package machine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"perch/internal/base/confine"
	"perch/internal/base/latest"
	"perch/internal/tool/ssh"
	"perch/persist"
)

// Config is what a Manager needs.
type Config struct {
	Home persist.Home
	Log  *slog.Logger
	// Find returns one of OpenSSH's programs.
	Find func(name string) (ssh.Program, error)
	// Askpass is a path to the perch binary, which ssh runs for each question.
	Askpass string
	// HasWindows says that a question can be put to the user at any time.
	HasWindows bool
	// Outdated reports whether a version on a machine should give way to this one.
	Outdated func(version string) bool
	// Build returns the headless build of this version for a system, named as by Go.
	Build func(ctx context.Context, goos, goarch string, downloaded func(percent int)) ([]byte, error)
}

// Follower makes use of the links.
type Follower interface {
	// Follow uses a link until it fails or ctx ends, and says why. It calls up once the machine's Perch has answered.
	Follow(ctx context.Context, name string, link *ssh.Link, up func(Host)) error
	// Forget drops what is kept of a machine that was removed.
	Forget(name string)
}

// Manager is safe for concurrent use.
type Manager struct {
	config   Config
	file     persist.Store[saved]
	statuses latest.Value[[]Status]

	// These are set by Start.
	ctx      context.Context
	follower Follower

	changing sync.Mutex // one link is started or stopped at a time
	mu       sync.Mutex // guards links, and the status and question of each
	links    []*link
}

// New returns a Manager with no machines. Load reads them.
func New(c Config) *Manager {
	m := &Manager{config: c}
	m.file.File = persist.File[saved]{Path: filepath.Join(c.Home.State, "machines.json"), Version: 1, Check: saved.check}
	return m
}

// File is the list on disk.
func (m *Manager) File() persist.Watched { return &m.file }

// Statuses has the machines in the order they were added, and any that is being added.
func (m *Manager) Statuses() latest.Reader[[]Status] { return &m.statuses }

// List returns the Statuses. It does no I/O.
func (m *Manager) List(context.Context) ([]Status, error) {
	return m.statuses.Get(), m.file.Err().Get()
}

// Load reads the list, and returns it. File has any error.
func (m *Manager) Load() []Machine {
	_ = m.file.Reread()
	return m.file.Current().Get().Machines
}

// Start keeps the links up, in group, until ctx ends.
func (m *Manager) Start(ctx context.Context, group *sync.WaitGroup, follower Follower) {
	m.ctx, m.follower = ctx, follower
	m.startSaved()
	group.Go(func() {
		for range m.file.Current().Watch(ctx) { // it may only now have become readable
			m.startSaved()
		}
		m.changing.Lock()
		defer m.changing.Unlock()
		for _, l := range m.links {
			l.stop()
		}
	})
}

func (m *Manager) startSaved() {
	m.changing.Lock()
	defer m.changing.Unlock()
	for _, machine := range m.file.Current().Get().Machines {
		if m.find(machine.Name) == nil {
			m.startLink(Setup{Machine: machine})
		}
	}
}

// find takes no account of case, as a name is also that of a file.
func (m *Manager) find(name string) *link {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.links, func(l *link) bool { return strings.EqualFold(l.Name, name) }); i >= 0 {
		return m.links[i]
	}
	return nil
}

// startLink takes the place of any link to that machine. The caller holds changing.
func (m *Manager) startLink(setup Setup) *link {
	ctx, cancel := context.WithCancel(m.ctx)
	l := &link{Setup: setup, manager: m, cancel: cancel, ended: make(chan struct{}), settled: make(chan struct{})}
	l.status = Status{Machine: setup.Machine, State: Connecting, Since: time.Now()}
	old := m.find(setup.Name)
	if old != nil {
		old.stop()
		l.status.Host = old.status.Host
	}
	m.change(func() {
		if old == nil {
			m.links = append(m.links, l)
		} else {
			m.links[slices.Index(m.links, old)] = l
		}
	})
	go l.run(ctx)
	return l
}

// change edits what mu guards, and publishes the result.
func (m *Manager) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit()
	var statuses []Status
	for _, l := range m.links {
		statuses = append(statuses, l.status)
	}
	if !reflect.DeepEqual(statuses, m.statuses.Get()) {
		m.statuses.Set(statuses)
	}
}

// Setup says how to connect to a machine.
type Setup struct {
	Machine
	// Binary is the path of a headless build to install there, whatever it has.
	Binary string `json:"binary,omitempty"`
	// InTerminal says that the caller answers ssh's questions.
	InTerminal bool `json:"in_terminal,omitempty"`
}

// Add sets a machine up, and yields its progress. The last Status is Connected or Unreachable, and
// a new machine is kept only if it is Connected. One that is listed already is set up again.
func (m *Manager) Add(ctx context.Context, setup Setup) iter.Seq[Status] {
	return func(yield func(Status) bool) {
		l, err := m.begin(setup)
		if err != nil {
			yield(Status{Machine: setup.Machine, State: Unreachable, Error: err.Error()})
			return
		}
		last, settled := l.followFirstAttempt(ctx, yield)
		if err := m.keepOrDrop(l, settled && last.State == Connected); err != nil {
			last.State, last.Error = Unreachable, err.Error()
		}
		if settled {
			yield(last)
		}
	}
}

// Reconnect tries an unreachable machine now, and lets ssh ask its questions again.
func (m *Manager) Reconnect(ctx context.Context, name string) error {
	last, err := Find(m.statuses.Get(), name)
	if err != nil || last.State != Unreachable {
		return err
	}
	for now := range m.Add(ctx, Setup{Machine: last.Machine}) {
		last = now
	}
	if last.State == Unreachable {
		return errors.New(last.Error)
	}
	return ctx.Err()
}

func (m *Manager) begin(setup Setup) (*link, error) {
	if confine.Active() {
		return nil, errors.New("the demo reaches no other machine")
	}
	if err := errors.Join(setup.check(), setup.checkBinary(), m.file.Reread()); err != nil {
		return nil, err
	}
	m.changing.Lock()
	defer m.changing.Unlock()
	if old := m.find(setup.Name); old != nil && old.Machine != setup.Machine {
		return nil, fmt.Errorf("there is a machine named %s already, at %s", old.Name, old.Destination)
	}
	return m.startLink(setup), nil
}

// keepOrDrop saves a machine that has connected, and drops one that is not saved.
func (m *Manager) keepOrDrop(l *link, connected bool) (err error) {
	m.changing.Lock()
	defer m.changing.Unlock()
	switch {
	case m.find(l.Name) != l:
		return errors.New("it was removed or set up again meanwhile")
	case slices.Contains(m.file.Current().Get().Machines, l.Machine):
		return nil
	case connected:
		err = m.file.Change(func(s *saved) error {
			s.Machines = append(s.Machines, l.Machine)
			return nil
		})
	}
	if !connected || err != nil {
		m.drop(l)
	}
	return err
}

// Remove forgets a machine. Its Perch and its sessions go on.
func (m *Manager) Remove(_ context.Context, name string) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	l := m.find(name)
	if l == nil {
		return errors.Join(errUnknown(name), m.file.Err().Get())
	}
	err := m.file.Change(func(s *saved) error {
		s.Machines = slices.DeleteFunc(s.Machines, func(listed Machine) bool { return listed == l.Machine })
		return nil
	})
	if err == nil {
		m.drop(l)
	}
	return err
}

func (m *Manager) drop(l *link) {
	l.stop()
	m.follower.Forget(l.Name)
	m.change(func() { m.links = slices.DeleteFunc(m.links, func(other *link) bool { return other == l }) })
}
