package service

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/sessions"
	"perch/sessions/keeper"
)

// Terminals brings sessions' terminals to the front, and knows which one the user is in.
type Terminals struct {
	state    *State
	manager  *sessions.Manager
	sessions *Sessions
	browser  *browser.Browser
	remote   Remote
	headless bool

	focused latest.Value[sessions.ID]
	raises  chan sessions.ID
	// windows counts the clients that read Raises.
	windows atomic.Int32
}

// ErrHeadless says that the running app has no windows.
var ErrHeadless = errors.New("the app is running headless; use perch attach, or run perch on the desktop for windows")

// Raises yields the sessions whose terminals are to be shown, until ctx ends. The empty id stands for the sidebar.
func (t *Terminals) Raises(ctx context.Context, _ struct{}) iter.Seq[sessions.ID] {
	return func(yield func(sessions.ID) bool) {
		t.windows.Add(1)
		defer t.windows.Add(-1)
		drain(ctx, t.raises, yield)
	}
}

func (t *Terminals) hasWindows() bool { return !t.headless || t.windows.Load() > 0 }

func (t *Terminals) raise(id sessions.ID) error {
	if !t.hasWindows() {
		return ErrHeadless
	}
	select {
	case t.raises <- id:
		return nil
	default:
		return errors.New("the windows are not responding")
	}
}

// ShowSidebar brings the sidebar up and gives it the keyboard. It does no I/O.
func (t *Terminals) ShowSidebar(context.Context) error { return t.raise("") }

// Focus shows the terminal of the session that ref names, or that made the pull request which it names.
// The empty ref stands for the one that has been blocked longest, or else has an unread question.
// With no windows, the session only counts as seen.
func (t *Terminals) Focus(ctx context.Context, ref string) error {
	s, err := t.find(ref)
	if err != nil {
		return err
	}
	switch {
	case isRemote(s.ID):
		return t.focusRemote(ctx, s)
	case !t.hasWindows():
		return t.Visit(ctx, s.ID)
	}
	t.manager.MarkRead(s.ID)
	return errors.Join(t.raise(s.ID), t.sessions.wake(s.ID)) // its last screen shows while it wakes
}

// Visit is Focus for a user who has no windows on this machine. It wakes the session, which counts as seen.
func (t *Terminals) Visit(ctx context.Context, id sessions.ID) error {
	t.manager.MarkRead(id)
	if err := t.sessions.wake(id); err != nil {
		return err
	}
	t.browser.Select(string(id))
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if err := t.manager.Address(id).Seen(ctx); !errors.Is(err, keeper.ErrEnded) {
		return err
	}
	return nil
}

func (t *Terminals) find(ref string) (sessions.Session, error) {
	list := t.state.Sessions.Get()
	if ref == "" {
		waiting := slices.DeleteFunc(slices.Clone(list), func(s sessions.Session) bool { return !s.Status.State.Waiting() })
		if len(waiting) == 0 {
			waiting = slices.DeleteFunc(slices.Clone(list), func(s sessions.Session) bool { return !s.Unread || !s.Status.Asks })
		}
		if len(waiting) == 0 {
			return sessions.Session{}, errors.New("no session is waiting for you")
		}
		return slices.MinFunc(waiting, func(a, b sessions.Session) int { return a.Status.Since.Compare(b.Status.Since) }), nil
	}
	s, err := t.state.Owner(sessions.ID(ref))
	named := t.state.PullsNamed(ref)
	switch {
	case err == nil || len(named) == 0:
		return s, err
	case slices.ContainsFunc(named, func(p pullowner.Pull) bool { return p.Session != named[0].Session }):
		return s, fmt.Errorf("%q is a pull request in several repositories; give its URL", ref)
	}
	return sessions.Find(list, named[0].Session)
}

// SetFocused says whose terminal has the keyboard, or with the empty id, that none has.
// A child's terminal counts as its parent's.
func (t *Terminals) SetFocused(_ context.Context, id sessions.ID) error {
	if child, found := sessions.ByID(t.state.Children.Get(), id); found {
		id = child.Parent
	}
	t.focused.Set(id)
	t.manager.Look(id)
	t.manager.MarkLookedAt(id)
	return nil
}

// Attach opens a view of a session's terminal.
func (t *Terminals) Attach(ctx context.Context, id sessions.ID) (*keeper.Viewer, error) {
	if _, err := t.state.Session(id); err != nil {
		return nil, err
	}
	return t.manager.Address(id).Attach(ctx, keeper.Size{})
}

// Image is one that was pasted into a session.
type Image struct {
	Session sessions.ID `json:"session"`
	PNG     []byte      `json:"png"`
}

// SaveImage keeps an image until its session is closed, and returns its path.
func (t *Terminals) SaveImage(_ context.Context, image Image) (string, error) {
	s, err := t.state.Session(image.Session)
	if err != nil {
		return "", err
	}
	dir := t.sessions.imageDir(s)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, time.Now().Format("20060102-150405.000")+".png")
	return path, os.WriteFile(path, image.PNG, 0o600)
}

// job is something that at most one session works on, such as a card or an issue.
type job struct {
	// session is the one that it has already, or is zero.
	session sessions.Session
	restart func() error
	start   func() (sessions.Session, error)
}

// focusOrStart focuses a job's session, restarting it if it has stopped, or else starts one, which opens
// no window. A session that never came up is replaced, as a restart would go without its prompt.
func (t *Terminals) focusOrStart(ctx context.Context, j job) (sessions.Session, error) {
	id := j.session.ID
	var err error
	switch {
	case id == "":
		return j.start()
	case alive(j.session):
	case j.session.Status.Conversation != "":
		err = j.restart()
	default:
		if err := t.sessions.Close(ctx, id); err != nil {
			return sessions.Session{}, err
		}
		return j.start()
	}
	if err := errors.Join(err, t.Focus(ctx, string(id))); err != nil {
		return sessions.Session{}, err
	}
	return t.state.Session(id)
}
