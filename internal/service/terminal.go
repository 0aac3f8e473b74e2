package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"perch/internal/base/latest"
	"perch/sessions"
	"perch/sessions/keeper"
)

// Raises delivers the sessions whose terminals are to be shown. The empty id stands for the sidebar.
func (a *Actions) Raises() <-chan sessions.ID { return a.raises }

// ErrHeadless says that the running app has no windows.
var ErrHeadless = errors.New("the app is running headless; use perch attach, or run perch on the desktop for windows")

// ShowSidebar brings the sidebar up and gives it the keyboard.
func (a *Actions) ShowSidebar() error { return a.raise("") }

func (a *Actions) raise(id sessions.ID) error {
	if a.config.Headless {
		return ErrHeadless
	}
	select {
	case a.raises <- id:
		return nil
	default:
		return errors.New("the windows are not responding")
	}
}

// Focus shows a session's terminal or, for the empty id, that of the one which has
// waited longest. Without windows, all that is left of it is that the session counts as seen and selected.
func (a *Actions) Focus(id sessions.ID) error {
	if id == "" {
		waiting := slices.DeleteFunc(slices.Clone(a.Sessions().Get()), func(s sessions.Session) bool { return !s.Status.State.Waiting() })
		if len(waiting) == 0 {
			return errors.New("no session is waiting for you")
		}
		id = slices.MinFunc(waiting, func(a, b sessions.Session) int { return a.Status.Since.Compare(b.Status.Since) }).ID
	}
	if err := a.wake(id); err != nil {
		return err
	}
	if !a.config.Headless {
		return a.raise(id)
	}
	a.config.Browser.Select(string(id))
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if err := a.sessions.Address(id).Seen(ctx); !errors.Is(err, keeper.ErrEnded) {
		return err
	}
	return nil
}

// Looking says whose terminal has the focus, or with the empty id, that none has. It never blocks.
func (a *Actions) Looking(id sessions.ID) {
	a.looking.Set(id)
	a.sessions.Look(id)
}

// LookedAt is the session whose terminal has the focus, if any.
func (a *Actions) LookedAt() latest.Reader[sessions.ID] { return &a.looking }

// Attach opens a view of a session's terminal.
func (a *Actions) Attach(ctx context.Context, id sessions.ID) (*keeper.Viewer, error) {
	return a.sessions.Address(id).Attach(ctx, keeper.Size{})
}

func (a *Actions) imageDir(id sessions.ID) string {
	return filepath.Join(a.config.Home.State, "images", string(id))
}

// SavePastedImage keeps an image for as long as the session's tile, and returns its path.
func (a *Actions) SavePastedImage(id sessions.ID, png []byte) (path string, err error) {
	if err := os.MkdirAll(a.imageDir(id), 0o700); err != nil {
		return "", err
	}
	path = filepath.Join(a.imageDir(id), time.Now().Format("20060102-150405.000")+".png")
	return path, os.WriteFile(path, png, 0o600)
}
