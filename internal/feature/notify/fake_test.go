package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/base/latest"
)

// fakeDesk records what it is asked, as "show ID BODY" and "withdraw ID".
type fakeDesk struct {
	clicks chan Click
	closed chan struct{}

	mu      sync.Mutex // guards the fields below
	calls   []string
	last    Notification
	thawed  chan struct{} // nil unless frozen
	missing bool
}

func (d *fakeDesk) Show(n Notification) error {
	d.mu.Lock()
	d.last = n
	d.mu.Unlock()
	return d.record("show " + n.ID + " " + n.Body)
}

func (d *fakeDesk) Withdraw(id string) error { return d.record("withdraw " + id) }
func (d *fakeDesk) Clicks() <-chan Click     { return d.clicks }
func (d *fakeDesk) Close()                   { close(d.closed) }

func (d *fakeDesk) record(call string) error {
	d.mu.Lock()
	thawed := d.thawed
	d.mu.Unlock()
	if thawed != nil {
		select {
		case <-thawed:
		case <-d.closed:
			return errors.New("closed")
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.missing {
		return errors.New("no daemon")
	}
	d.calls = append(d.calls, call)
	return nil
}

func (d *fakeDesk) freeze() (thaw func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	thawed := make(chan struct{})
	d.thawed = thawed
	return func() { close(thawed) }
}

func (d *fakeDesk) setMissing(missing bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.missing = missing
}

// scene is a running Notifier on a fake backend and a fake clock.
type scene struct {
	t        *testing.T
	backend  *fakeDesk
	subjects latest.Value[[]Subject]
	focused  chan string
	answered chan string // as "ID REQUEST ALLOW"
	whole    func(context.Context) (string, error)
	stop     func() // returns once Run has
}

func (s *scene) Open(id string) error {
	s.focused <- id
	return nil
}

func (s *scene) FullRequest(ctx context.Context, _, _ string) (string, error) { return s.whole(ctx) }

func (s *scene) Answer(_ context.Context, id, request string, allow bool) error {
	s.answered <- fmt.Sprint(id, " ", request, " ", allow)
	return nil
}

// lastShown returns the newest note.
func (s *scene) lastShown() Notification {
	s.backend.mu.Lock()
	defer s.backend.mu.Unlock()
	return s.backend.last
}

func play(t *testing.T, test func(*scene)) {
	synctest.Test(t, func(t *testing.T) {
		s := &scene{
			t:        t,
			backend:  &fakeDesk{clicks: make(chan Click), closed: make(chan struct{})},
			focused:  make(chan string, 1),
			answered: make(chan string, 1),
		}
		ctx, cancel := context.WithCancel(t.Context())
		notifier := New(s.backend, slog.New(slog.DiscardHandler), s)
		var running sync.WaitGroup
		running.Go(func() { notifier.Run(ctx, s.subjects.Watch(ctx)) })
		s.stop = func() { cancel(); running.Wait() }
		defer s.stop()
		synctest.Wait()
		test(s)
	})
}

// hold reports subjects and lets d pass.
func (s *scene) hold(d time.Duration, subjects ...Subject) {
	s.subjects.Set(subjects)
	synctest.Wait()
	time.Sleep(d)
	synctest.Wait()
}

// expect checks what the backend was asked since the last check.
func (s *scene) expect(want ...string) {
	s.t.Helper()
	s.backend.mu.Lock()
	defer s.backend.mu.Unlock()
	if !slices.Equal(s.backend.calls, want) {
		s.t.Fatalf("the desk was asked %q, want %q", s.backend.calls, want)
	}
	s.backend.calls = nil
}
