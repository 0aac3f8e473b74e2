//go:build e2e

package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
)

// State is a state as the command line spells it. The names are written out
// again here so that renaming one in the product fails the tests.
type State string

// The states.
const (
	Starting        State = "starting"
	Idle            State = "idle"
	Working         State = "working"
	ToolRunning     State = "tool_running"
	NeedsPermission State = "needs_permission"
	NeedsInput      State = "needs_input"
	Finished        State = "finished"
	Error           State = "error"
	Exited          State = "exited"
	Asleep          State = "asleep"
	Unreachable     State = "unreachable"
)

// Keys for Type.
const (
	Enter     = "\r"
	Esc       = "\x1b"
	CtrlZ     = "\x1a"
	DownArrow = "\x1b[B"
	LeftArrow = "\x1b[D"
)

// Info is a session as perch ls --json gives it.
type Info struct {
	ID, Name, Dir, Tail, Conversation, Agent, Command, Machine, Workspace, Parent string

	State    State
	PID      procs.PID
	Keeper   procs.PID `json:"keeper_pid"`
	Requests []Request
	Activity struct{ Subagents, Shells int }
	Ports    []int
	Tokens   struct{ Input, Output int }
	Memory   int
	Notes    []struct{ Kind, Text string }
}

// Request is a decision that Claude waits for.
type Request struct{ ID, Tool, Summary string }

// List returns the sessions.
func (r *Rig) List() []Info {
	r.t.Helper()
	listing, err := r.list()
	await.Must(r.t, err)
	return listing
}

func (r *Rig) list() (listing []Info, err error) {
	out, err := r.Try("", "ls", "--json")
	if err != nil {
		return nil, err
	}
	return listing, json.Unmarshal([]byte(out), &listing)
}

// Session is a handle on one tile.
type Session struct {
	ID, Name, Dir string
	r             *Rig
}

// Handle returns the Session of one that is listed.
func (r *Rig) Handle(info Info) Session {
	return Session{ID: info.ID, Name: info.Name, Dir: info.Dir, r: r}
}

// NewIn runs perch new in dir, with any more arguments, and does not wait.
func (r *Rig) NewIn(dir, name string, args ...string) Session {
	r.t.Helper()
	id := r.Perch(append([]string{"new", dir, "--name", name}, args...)...)
	return Session{ID: strings.TrimSpace(id), Name: name, Dir: dir, r: r}
}

// New is NewIn a trusted project of the same name.
func (r *Rig) New(name string, args ...string) Session {
	r.t.Helper()
	return r.NewIn(r.Project(name), name, args...)
}

// Claude is New, and waits until Claude Code is ready for a prompt.
func (r *Rig) Claude(name string, args ...string) Session {
	r.t.Helper()
	s := r.New(name, args...)
	s.AwaitPrompt()
	return s
}

// Exec starts a session that runs another program.
func (r *Rig) Exec(name string, command ...string) Session {
	r.t.Helper()
	return r.New(name, append([]string{"--exec", "--"}, command...)...)
}

// WindowTitle returns the title of the session's terminal window.
func (s Session) WindowTitle() string { return s.Name + " - Perch" }

// Info returns the session's present facts.
func (s Session) Info() Info {
	s.r.t.Helper()
	for _, info := range s.r.List() {
		if info.ID == s.ID {
			return info
		}
	}
	s.r.t.Fatalf("session %s is not listed", s.Name)
	return Info{}
}

// AwaitInfo waits for the session's facts to satisfy a condition.
func (s Session) AwaitInfo(what string, holds func(Info) bool) Info {
	s.r.t.Helper()
	return await.Value(s.r.t, what, func() (Info, bool) {
		info := s.Info()
		return info, holds(info)
	})
}

// Await waits for one of the states.
func (s Session) Await(states ...State) Info {
	s.r.t.Helper()
	return s.AwaitInfo(fmt.Sprintf("%s to be %s", s.Name, states), func(info Info) bool {
		return slices.Contains(states, info.State)
	})
}

// Stays ends the test if the session is seen in any other state during the period.
func (s Session) Stays(period time.Duration, states ...State) {
	s.r.t.Helper()
	var info Info
	if await.Within(period, func() bool { info = s.Info(); return !slices.Contains(states, info.State) }) {
		s.r.t.Fatalf("%s did not stay %s: %+v", s.Name, states, info)
	}
}

// Processes returns the session's program and all that it started.
func (s Session) Processes() []procs.PID { return procs.WithEnv("PERCH_SESSION=" + s.ID) }

// Screen returns the text on the session's screen.
func (s Session) Screen() string {
	s.r.t.Helper()
	return s.r.Perch("screen", s.ID)
}

// Shows reports whether text is on the screen.
func (s Session) Shows(text string) bool {
	s.r.t.Helper()
	return strings.Contains(s.Screen(), text)
}

// AwaitText waits for text to be on the screen.
func (s Session) AwaitText(text string) {
	s.r.t.Helper()
	await.Until(s.r.t, fmt.Sprintf("%s to show %q", s.Name, text), func() bool { return s.Shows(text) })
}

// AwaitTranscript waits for text to be in Claude's transcript. Claude writes that a moment later, so a kill can lose it.
func (s Session) AwaitTranscript(text string) {
	s.r.t.Helper()
	await.Until(s.r.t, fmt.Sprintf("the transcript of %s to have %q", s.Name, text), func() bool {
		paths, _ := filepath.Glob(filepath.Join(s.r.Home, ".claude", "projects", "*", s.Info().Conversation+".jsonl"))
		return slices.ContainsFunc(paths, func(path string) bool {
			data, _ := os.ReadFile(path)
			return strings.Contains(string(data), text)
		})
	})
}

// AwaitPrompt waits until a Claude Code that was just launched is idle at its prompt.
func (s Session) AwaitPrompt() {
	s.r.t.Helper()
	s.Await(Idle)
	s.AwaitText("❯")
}

// Type writes keys to the terminal as they are.
func (s Session) Type(keys string) {
	s.r.t.Helper()
	_, err := s.r.Try(keys, "type", s.ID)
	await.Must(s.r.t, err)
}

// Submit pastes a short prompt or a slash command, and presses Enter once it is
// in the input box: older versions drop an Enter that comes with the paste.
func (s Session) Submit(line string) {
	s.r.t.Helper()
	s.Type("\x1b[200~" + line + "\x1b[201~")
	inputBox := regexp.MustCompile("─\n❯." + regexp.QuoteMeta(line))
	await.Until(s.r.t, line+" to be in the input box", func() bool { return inputBox.MatchString(s.Screen()) })
	s.Type(Enter)
}

// Answer types keys at the dialog that shows text, and waits for it to go.
func (s Session) Answer(text, keys string) {
	s.r.t.Helper()
	s.AnswerBy(text, func() { s.Type(keys) })
}

// AnswerBy is Answer with another way to press the keys. It presses again when
// nothing happens, as Claude Code ignores keys for a moment after a dialog opens.
func (s Session) AnswerBy(text string, press func()) {
	s.r.t.Helper()
	const again = 1500 * time.Millisecond // too slow to count as a double Esc
	s.AwaitText(text)
	await.Until(s.r.t, fmt.Sprintf("the dialog with %q to go", text), func() bool {
		press()
		return await.Within(again, func() bool { return !s.Shows(text) })
	})
}
