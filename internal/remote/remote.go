// Package remote makes the Perches of other machines part of this one's API.
//
// It merges their snapshots into one State, in which their ids end in "@MACHINE", and sends each call to
// the machine of the ids in its request. So no view or command is written twice. Trust runs one way:
// a machine is only ever called, and every id that it sends is marked as its own.
package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/base/qualified"
	"perch/internal/feature/machine"
	"perch/internal/service"
	"perch/internal/tool/ssh"
	"perch/persist"
	"perch/sessions"
)

// Machines is this machine and the others.
type Machines struct {
	// Client reaches them all.
	Client *api.Client

	services *service.Services
	own      *api.Client
	home     persist.Home
	log      *slog.Logger
	// merging has the work that keeps the Client's State current.
	merging []func(context.Context)
	// staying names the calls that the desktop answers, whichever machine they are about.
	staying map[string]bool

	views latest.Value[[]view]
	mu    sync.Mutex // keeps changes of views in order, and guards the fields below
	// connections counts those to any machine.
	connections int
	screens     map[sessions.ID]string
}

// view is another machine, as of one connection or the time after it.
type view struct {
	name     string
	forwards *machine.Forwards
	// state is the last that it sent, with ids as they are known here.
	state *service.State
	// since is when it was reached or lost.
	since time.Time

	// These are zero while it is unreachable.
	client     *api.Client
	link       *ssh.Link
	instance   string
	connection int
}

// New joins the services to other machines, and so comes before their Start.
func New(services *service.Services, home persist.Home, log *slog.Logger) *Machines {
	m := &Machines{services: services, own: api.InProcess(services), home: home, log: log, screens: map[sessions.ID]string{}}
	all := m.mergeState()
	m.Client = m.own.Routed(all, m)
	m.handleOnDesktop()
	services.Reach(all, m)
	return m
}

// Start shows each machine as it was last seen, and follows it until ctx ends.
func (m *Machines) Start(ctx context.Context, group *sync.WaitGroup) {
	for _, listed := range m.services.Machines.Load() {
		m.change(listed.Name, func(v *view) { v.state, v.since = m.readLastSeen(v.name) })
	}
	for _, run := range m.merging {
		group.Go(func() { run(ctx) })
	}
	m.services.Machines.Start(ctx, group, m)
}

func (m *Machines) view(name string) (v view, found bool) {
	views := m.views.Get()
	if i := slices.IndexFunc(views, func(v view) bool { return v.name == name }); i >= 0 {
		return views[i], true
	}
	return view{}, false
}

// viewOf returns the machine of a session that is not this one's.
func (m *Machines) viewOf(id sessions.ID) (v view, isRemote bool) {
	return m.view(qualified.Machine(id))
}

// change edits a machine's view, adding one if need be.
func (m *Machines) change(name string, edit func(*view)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	views := slices.Clone(m.views.Get())
	i := slices.IndexFunc(views, func(v view) bool { return v.name == name })
	if i < 0 {
		dial := func(port uint16) (net.Conn, error) {
			if v, _ := m.view(name); v.link != nil {
				return v.link.Dial(port)
			}
			return nil, api.Unreachable(name)
		}
		i, views = len(views), append(views, view{name: name, forwards: &machine.Forwards{Dial: dial}})
	}
	edit(&views[i])
	m.views.Set(views)
}

// Forget takes a machine's sessions off the list.
func (m *Machines) Forget(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if v, found := m.view(name); found {
		v.forwards.Close()
		m.views.Set(slices.DeleteFunc(slices.Clone(m.views.Get()), func(v view) bool { return v.name == name }))
		m.removeLastSeen(name)
	}
}

// Follow merges a machine's State for as long as its link lasts.
func (m *Machines) Follow(ctx context.Context, name string, link *ssh.Link, up func(machine.Host)) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	client := newClient(ctx, name, link)

	var host service.Host
	var hostErr error
	background.Go(func() { host, hostErr = api.Host.Call(ctx, client) })
	watching, err := client.Watch(ctx)
	background.Wait()
	if err := cmp.Or(err, hostErr); err != nil {
		return err
	}
	if host.Instance == m.services.Desktops.Instance() {
		return errors.New("that is this Perch itself")
	}

	m.change(name, func(v *view) {
		m.connections++
		v.state, v.since = client.State, time.Now()
		v.client, v.link, v.instance, v.connection = client, link, host.Instance, m.connections
	})
	up(host.Host)
	background.Go(func() { m.reportFocus(ctx, name) })
	background.Go(func() { m.openPages(ctx, client) })
	m.keepLastSeen(watching, name, client.State)
	m.change(name, func(v *view) { *v = view{name: name, forwards: v.forwards, state: v.state, since: time.Now()} })
	m.writeLastSeen(name, client.State)

	err = context.Cause(watching)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("its Perch has ended")
	}
	return err
}

func newClient(ctx context.Context, name string, link *ssh.Link) (client *api.Client) {
	return api.OnLink(api.Far{
		Name: name, Dial: func() (net.Conn, error) { return link.Dial(ssh.AppPort) },
		Received: func(value any) {
			adopt(value, name)
			if s, isSession := value.(*sessions.Session); isSession && s.ID != "" {
				awaitListed(ctx, client.State, s.ID)
			}
		},
	})
}

// reportFocus tells a machine when the user is in one of its terminals, until ctx ends.
func (m *Machines) reportFocus(ctx context.Context, name string) {
	for ctx.Err() == nil {
		id, changed := m.Client.Focused.Next()
		looking, stop := context.WithCancel(ctx)
		if qualified.Machine(id) == name {
			go api.Look.Watch(looking, m.Client, id)(func(struct{}) bool { return true })
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
		stop()
	}
}
