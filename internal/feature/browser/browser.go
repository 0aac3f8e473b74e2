// Package browser gives each session its own windows in one Chromium, and keeps the list of its tabs.
//
// The list is the truth, and the browser follows it. The methods that change it return
// at once, and leave a job for Run, the only goroutine that ever waits for the
// browser. So a browser that is slow, frozen or missing holds nothing up, and loses no
// link.
package browser

import (
	"context"
	"image"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/persist"
)

// Config is what a Browser needs. Sessions are named by their ids.
type Config struct {
	Home persist.Home
	// Find returns the browsers to try, the best first. It may wait for the login shell.
	Find func() ([]Program, error)
	// Fallback opens a link when none of them is installed, or starts.
	Fallback func(url string) error
	// Terminal returns where a session's terminal is, in pixels, or nothing.
	Terminal func(session string) image.Rectangle
	// FollowsSelection reports whether selecting a session brings its windows forward and minimises the others.
	FollowsSelection func() bool
	Log              *slog.Logger
}

// Browser is safe for concurrent use.
type Browser struct {
	config Config
	find   func() ([]candidate, error)
	table  persist.Table[saved]
	tabs   latest.Value[map[string][]Tab]
	err    latest.Value[error]
	// wake wakes Run.
	wake chan struct{}

	mu            sync.Mutex // guards the fields below
	registry      registry
	sessionExists func(session string) bool
	// restored says that the registry has what the file had.
	restored bool
	jobs     []job
	// pending is the result of the queued jobs. last is the result of the newest job, even
	// after Run has taken it.
	pending, last *batchResult
}

// batchResult is the result of a batch of jobs. Its err may be read once done is closed.
type batchResult struct {
	done chan struct{}
	err  error
}

// New returns a Browser with no tabs. Load reads them, Save keeps them and Run shows them.
func New(config Config) *Browser {
	return &Browser{
		config: config,
		find: func() ([]candidate, error) {
			programs, err := config.Find()
			return candidatesOf(programs, config.Home.State), err
		},
		table: persist.Table[saved]{
			File: persist.File[saved]{Path: filepath.Join(config.Home.State, "tabs.json"), Version: 1}, Merge: merge,
		},
		wake: make(chan struct{}, 1),
	}
}

// Tabs is each session's pins, and then its other tabs in the order of its window.
func (b *Browser) Tabs() latest.Reader[map[string][]Tab] { return &b.tabs }

// Err is why the browser did not do what was last asked of it, or nil.
func (b *Browser) Err() latest.Reader[error] { return &b.err }

// Open lists a web page or local file among a session's tabs, unless it is there already, and shows it.
func (b *Browser) Open(session string, link Link) (err error) {
	link.URL, err = pageURL(link.URL)
	if err != nil {
		return err
	}
	b.edit(func(reg *registry) {
		e := job{kind: raiseTab, session: session}
		if link.Quiet {
			e.kind = loadQuietly
		}
		e.tab, err = reg.link(session, link)
		if err == nil {
			b.queue(e)
		}
	})
	return err
}

// OfferPin lists a web page among a session's pins and opens nothing. It has no effect if
// the pin is there, or if the user has ever removed it. The title stands until the page has one.
func (b *Browser) OfferPin(session, url, title string) (err error) {
	url, err = WebURL(url)
	if err == nil {
		b.edit(func(reg *registry) { err = reg.offerPin(session, url, cleanTitle(title)) })
	}
	return err
}

// Raise shows a tab and gives it the keyboard, loading it if need be.
func (b *Browser) Raise(session string, id TabID) error {
	return b.editTab(session, id, func(l *list, e *entry) {
		l.want(e)
		b.queue(job{kind: raiseTab, session: session, tab: id})
	})
}

// SetPinned pins or unpins a tab. One that is open moves to its new window, and loads again.
func (b *Browser) SetPinned(session string, id TabID, pinned bool) error {
	return b.editTab(session, id, func(l *list, e *entry) {
		if b.registry.setPinned(l, e, pinned) {
			b.queue(job{kind: raiseTab, session: session, tab: id})
		}
	})
}

// Close closes a tab or a pin, and takes it off the list.
func (b *Browser) Close(session string, id TabID) error {
	return b.editTab(session, id, b.registry.close)
}

// CloseAll closes a session's windows. Only its pins stay listed.
func (b *Browser) CloseAll(session string) {
	b.edit(func(reg *registry) { reg.closeAll(reg.list(session)) })
}

// Select says that the user has turned to a session, whose tabs then load.
func (b *Browser) Select(session string) {
	b.edit(func(*registry) {
		b.jobs = slices.DeleteFunc(b.jobs, func(e job) bool { return e.kind == selectSession })
		b.queue(job{kind: selectSession, session: session})
	})
}

// Suspend says which sessions are closed. Their windows close, and their lists are kept.
func (b *Browser) Suspend(closed []string) { b.edit(func(reg *registry) { reg.suspend(closed) }) }

// SignIn closes the sessions' windows and starts the same profile uncontrolled, at a web
// page if url is not empty. Once the user has closed that, tabs load as after a restart.
func (b *Browser) SignIn(url string) (err error) {
	if url != "" {
		url, err = WebURL(url)
	}
	if err == nil {
		b.edit(func(*registry) { b.queue(job{kind: signIn, url: url}) })
	}
	return err
}

// Wait returns the result of the most recent jobs. If ctx ends first it returns nil,
// and the jobs carry on.
func (b *Browser) Wait(ctx context.Context) error {
	var last *batchResult
	b.read(func(*registry) { last = b.last })
	if last == nil {
		return nil
	}
	select {
	case <-last.done:
		return last.err
	case <-ctx.Done():
		return nil
	}
}

// queue is called under b.mu.
func (b *Browser) queue(e job) {
	if b.pending == nil {
		b.pending = &batchResult{done: make(chan struct{})}
		b.last = b.pending
	}
	b.jobs = append(slices.DeleteFunc(b.jobs, func(other job) bool { return other == e }), e)
}

func (b *Browser) editTab(session string, id TabID, change func(*list, *entry)) error {
	err := ErrNoTab
	b.edit(func(reg *registry) {
		l := reg.list(session)
		if e := l.byID(id); e != nil {
			change(l, e)
			err = nil
		}
	})
	return err
}

// edit changes the registry, publishes it, and wakes the goroutines that must act on it.
func (b *Browser) edit(change func(*registry)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	unwanted := len(b.registry.unwanted)
	b.table.Edit(func(content saved) saved {
		if b.table.Loaded() && !b.restored { // which may be long after the start
			b.restored = true
			b.registry.restore(content, b.sessionExists)
		}
		change(&b.registry)
		return b.registry.saved()
	})
	if view := b.registry.view(); !reflect.DeepEqual(view, b.tabs.Get()) {
		b.tabs.Set(view)
	}
	if len(b.jobs) > 0 || len(b.registry.unwanted) > unwanted {
		signal(b.wake)
	}
}

func (b *Browser) read(look func(*registry)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	look(&b.registry)
}

// signal sends on the channel unless a value is already waiting.
func signal(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}
