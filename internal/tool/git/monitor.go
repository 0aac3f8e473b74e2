package git

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"perch/internal/base/fswatch"
	"perch/internal/base/latest"
)

const (
	maxRuns       = 2 // at once, over all checkouts
	statusTimeout = 20 * time.Second
	// settleTime lets a burst of changes, such as a commit, end before it is looked at.
	settleTime = 200 * time.Millisecond
	// After a run a checkout is left alone for cooldownFactor times as long, so a huge one
	// costs no more than a small one.
	cooldownFactor = 5
	minCooldown    = time.Second
)

// Monitor keeps the status of checkouts fresh. It runs git only on Follow or
// when a HEAD, an index or the default branch changes, and only once at a time in each checkout.
type Monitor struct {
	read    func(context.Context, Checkout) (Status, error)
	log     *slog.Logger
	slots   chan struct{}
	running sync.WaitGroup

	watching sync.Mutex        // keeps changes to the watches in order; taken before mu
	watcher  *fsnotify.Watcher // nil if the system has none to give

	mu    sync.Mutex // guards feeds, and each one's users
	feeds map[Checkout]*feed
}

// feed is the status of one checkout, shared by all who follow it.
type feed struct {
	status latest.Value[Status]
	stale  chan struct{}
	stop   context.CancelFunc
	users  int
}

func (f *feed) refresh() {
	select {
	case f.stale <- struct{}{}:
	default:
	}
}

// NewMonitor returns a Monitor that learns a checkout's status from read.
func NewMonitor(read func(context.Context, Checkout) (Status, error), log *slog.Logger) *Monitor {
	return &Monitor{read: read, log: log, slots: make(chan struct{}, maxRuns), feeds: map[Checkout]*feed{}}
}

// Watch makes the checkouts followed from now on notice commits and changes of branch by themselves.
func (m *Monitor) Watch() error {
	watcher, err := fswatch.New()
	if err != nil {
		return err
	}
	m.watcher = watcher
	m.running.Go(func() {
		for range watcher.Errors { // events were lost
			m.refresh(func(Checkout) bool { return true })
		}
	})
	m.running.Go(func() {
		for event := range watcher.Events {
			// A commit leaves HEAD's content alone, but locks it.
			name := filepath.Base(event.Name)
			if event.Op != fsnotify.Chmod && (name == "HEAD" || name == "HEAD.lock" || name == "index") {
				m.refresh(func(c Checkout) bool { return c.gitDir == filepath.Dir(event.Name) })
			} else if slices.Contains(usualDefaults(), name) {
				m.refresh(func(c Checkout) bool { return slices.Contains(baseFolders(c), filepath.Dir(event.Name)) })
			}
		}
	})
	return nil
}

// baseFolders hold the refs of the usual bases, whose moves put a checkout behind.
func baseFolders(c Checkout) []string {
	return []string{filepath.Join(c.Repository(), local), filepath.Join(c.Repository(), remote, "origin")}
}

// Refresh has every checkout of a Repository read again.
func (m *Monitor) Refresh(repository string) {
	m.refresh(func(c Checkout) bool { return c.Repository() == repository })
}

// RefreshCheckout has one checkout read again.
func (m *Monitor) RefreshCheckout(edited Checkout) {
	m.refresh(func(c Checkout) bool { return c == edited })
}

func (m *Monitor) refresh(affected func(Checkout) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for c, f := range m.feeds {
		if affected(c) {
			f.refresh()
		}
	}
}

// Follow has the checkout that holds dir read again, and keeps its status fresh until release
// is called. The status is zero before the first run, and where there is nothing that git can read.
func (m *Monitor) Follow(dir string) (status latest.Reader[Status], release func()) {
	c, ok := Find(dir)
	if !ok {
		return new(latest.Value[Status]), func() {}
	}
	m.watching.Lock()
	defer m.watching.Unlock()
	if m.watcher != nil {
		if err := m.watcher.Add(c.gitDir); err != nil {
			m.log.Debug("checkout not watched", "root", c.Root, "error", err)
		}
		for _, dir := range baseFolders(c) {
			_ = m.watcher.Add(dir) // it may not exist; the watch is kept for the repository's next session
		}
	}
	f := m.join(c)
	f.refresh()
	return &f.status, func() {
		m.watching.Lock()
		defer m.watching.Unlock()
		if last := m.leave(c); last && m.watcher != nil {
			_ = m.watcher.Remove(c.gitDir) // the watch goes by itself with its folder
		}
	}
}

func (m *Monitor) join(c Checkout) *feed {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.feeds[c]
	if f == nil {
		ctx, stop := context.WithCancel(context.Background())
		f = &feed{stale: make(chan struct{}, 1), stop: stop}
		m.feeds[c] = f
		m.running.Go(func() { m.keepFresh(ctx, c, f) })
	}
	f.users++
	return f
}

func (m *Monitor) leave(c Checkout) (last bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.feeds[c]
	f.users--
	if f.users > 0 {
		return false
	}
	f.stop()
	delete(m.feeds, c)
	return true
}

// Close returns once no git runs. All that was followed must have been released.
func (m *Monitor) Close() {
	if m.watcher != nil {
		m.watcher.Close()
	}
	m.running.Wait()
}

func (m *Monitor) keepFresh(ctx context.Context, c Checkout, f *feed) {
	for await(ctx, f.stale) && await(ctx, time.After(settleTime)) {
		select {
		case m.slots <- struct{}{}:
		case <-ctx.Done():
			return
		}
		select {
		case <-f.stale: // this run answers it too
		default:
		}
		began := time.Now()
		f.status.Set(m.readInTime(ctx, c))
		<-m.slots
		await(ctx, time.After(max(minCooldown, cooldownFactor*time.Since(began))))
	}
}

func (m *Monitor) readInTime(ctx context.Context, c Checkout) Status {
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	status, err := m.read(ctx, c)
	if err != nil {
		m.log.Debug("checkout not read", "root", c.Root, "error", err)
	}
	return status
}

// await reports whether the signal came before ctx ended.
func await[T any](ctx context.Context, signal <-chan T) bool {
	select {
	case <-signal:
		return true
	case <-ctx.Done():
		return false
	}
}
