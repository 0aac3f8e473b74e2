// Package api carries actions from the command line to the app, as JSON over
// HTTP on a socket that only the user can reach.
package api

import (
	"path/filepath"
	"time"

	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/status"
)

// Method names a call, and ties its request's type to its result's for both ends.
type Method[Request, Result any] string

// None is the request or result of a call that has none.
type None struct{}

// The calls. A session is named as the user named it, and found by the app.
const (
	About   Method[None, App]                       = "about"
	Raise   Method[None, None]                      = "raise"
	Quit    Method[None, None]                      = "quit"
	MakeWay Method[None, None]                      = "make-way"
	List    Method[None, []Listed]                  = "list"
	New     Method[service.Start, sessions.Session] = "new"
	Find    Method[Ref, sessions.Session]           = "find"
	Focus   Method[Ref, None]                       = "focus"
	Close   Method[Ref, None]                       = "close"
	Restart Method[Restarting, sessions.Session]    = "restart"
	Rename  Method[Renaming, None]                  = "rename"
	Wait    Method[Waiting, sessions.Session]       = "wait"
	Sleep   Method[Ref, None]                       = "sleep"
	Closed  Method[None, []sessions.Session]        = "closed"
	Reopen  Method[sessions.ID, sessions.Session]   = "reopen"
	Receipt Method[None, sessions.Receipt]          = "receipt"
)

// App describes the running app.
type App struct {
	Version  string            `json:"version"`
	PID      int               `json:"pid"`
	Headless bool              `json:"headless"`
	Problems []service.Problem `json:"problems"`
}

// Listed is a session in the result of List.
type Listed struct {
	sessions.Session
	Facts service.Facts
	// Workspace is the name of the one that it is in, and Account who it was started as.
	Workspace, Account string
	Notes              []service.Note
	Tabs               []browser.Tab
	Pulls              []pullowner.Pull
	Held               *pullowner.Held
}

// Ref is a session's id, the start of it, or its name.
type Ref string

// Renaming is the request of Rename.
type Renaming struct {
	Session Ref    `json:"session"`
	Name    string `json:"name"`
}

// Restarting is the request of Restart.
type Restarting struct {
	Session Ref `json:"session"`
	sessions.Restart
}

// Waiting is the request of Wait.
type Waiting struct {
	Session Ref            `json:"session"`
	States  []status.State `json:"states"`
	Timeout time.Duration  `json:"timeout"` // zero for none
}

func socket(home persist.Home) string { return filepath.Join(home.Run, "app.sock") }
