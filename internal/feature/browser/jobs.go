package browser

import (
	"context"
	"errors"
	"time"
)

// job is something for the browser to do.
type job struct {
	kind    jobKind
	session string
	tab     TabID
	url     string
}

type jobKind int

const (
	raiseTab jobKind = iota
	// raiseMovedTab is raiseTab for a link that first landed in another session's window, and brought that forward.
	raiseMovedTab
	loadQuietly
	selectSession
	signIn
)

func (d *driver) run(ctx context.Context, e job) error {
	switch e.kind {
	case signIn:
		return d.signIn(ctx, e.url)
	case selectSession:
		return d.selectSession(ctx, e.session)
	}
	tabs := d.copyOf(e.session)
	tab := tabs.byID(e.tab)
	if tab == nil {
		return nil
	}
	var err error
	if e.kind == loadQuietly {
		err = d.loadQuietly(ctx, e.session, tabs, tab)
	} else if err = d.raise(ctx, e.session, tab); err == nil && e.kind == raiseMovedTab && d.config.FollowsSelection() {
		err = d.minimizeOthers(ctx, e.session)
	}
	if errors.Is(err, errNoneStarts) {
		d.err.Set(err)
	} else if !errors.Is(err, ErrNotInstalled) {
		return err
	}
	if e.kind == loadQuietly && d.elsewhere(e.session) { // no other browser can be told to leave the keyboard alone
		return nil
	}
	return d.config.Fallback(tab.URL)
}

// elsewhere reports whether the user has another session selected.
func (d *driver) elsewhere(session string) bool { return d.selected != "" && d.selected != session }

// copyOf returns a session's list as it is now, which is empty once the session is closed.
func (b *Browser) copyOf(session string) *list {
	copied := &list{}
	b.read(func(reg *registry) {
		if l := reg.lists[session]; l != nil && !l.suspended {
			copied.mainWindow = l.mainWindow
			for _, e := range l.tabs {
				copied.tabs = append(copied.tabs, new(*e))
			}
		}
	})
	return copied
}

func (d *driver) raise(ctx context.Context, session string, tab *entry) error {
	d.keepFocus()
	d.arranged = d.arranged && session == d.selected
	_, err := d.loadPending(ctx, session, func(e *entry) bool { return e.id == tab.id || !tab.Pinned && !e.Pinned })
	tab = d.copyOf(session).byID(tab.id)
	if err != nil || tab == nil || !tab.open() {
		return err
	}
	return d.chromium.activate(ctx, tab.target)
}

// loadQuietly loads a tab without taking the keyboard. If it cannot, the tab loads
// when the session is next selected.
func (d *driver) loadQuietly(ctx context.Context, session string, tabs *list, tab *entry) error {
	if !tab.needsLoad() {
		return nil
	}
	// Jumping the queue would change the order.
	if next := tabs.first(func(e *entry) bool { return e.needsLoad() && !e.Pinned }); tab != next {
		_, err := d.find()
		return err
	}
	return d.load(ctx, session, tab, true)
}

func (d *driver) selectSession(ctx context.Context, session string) error {
	arranging := d.config.FollowsSelection() && (session != d.selected || !d.arranged)
	d.selected, d.arranged = session, true
	var raised, loaded bool
	var err error
	if arranging {
		if err = d.minimizeOthers(ctx, session); err == nil {
			raised, err = d.bringForward(ctx, session)
		}
	}
	if err == nil && (d.chromium != nil || d.crashes < maxCrashes) {
		loaded, err = d.loadPending(ctx, session, func(*entry) bool { return true })
	}
	if raised || loaded {
		d.keepFocus()
		ctx, d.keepFocus = context.WithCancel(ctx)
		go d.refocus(ctx)
	}
	if errors.Is(err, ErrNotInstalled) || errors.Is(err, ErrSigningIn) {
		return nil
	}
	return err
}

// loadPending loads the pending tabs that match, and reports whether that took the keyboard.
func (d *driver) loadPending(ctx context.Context, session string, chosen func(*entry) bool) (loaded bool, err error) {
	for _, tab := range d.copyOf(session).grouped(false) {
		if tab.needsLoad() && chosen(tab) {
			if err := d.load(ctx, session, tab, false); err != nil {
				return loaded, err
			}
			loaded = true
		}
	}
	return loaded, nil
}

func (d *driver) load(ctx context.Context, session string, tab *entry, quietly bool) (err error) {
	if err := d.start(ctx); err != nil {
		return err
	}
	var made location
	switch anchor := d.copyOf(session).activeTab(); {
	case tab.Pinned:
		made, err = d.newPinWindow(ctx, session, tab.URL)
	case anchor == nil:
		made, err = d.newWindow(ctx, session, tab.URL, quietly)
	case quietly:
		made, err = d.newTabQuietly(ctx, anchor.window, tab.URL)
	default:
		made, err = d.newTab(ctx, anchor, tab.URL)
		if err == nil && made.target == "" {
			made, err = d.newWindow(ctx, session, tab.URL, false)
		}
	}
	if made.target != "" {
		d.edit(func(reg *registry) { reg.bind(session, tab.id, made, time.Now()) })
	}
	if err == nil && d.err.Get() != nil {
		d.err.Set(nil)
	}
	return err
}
