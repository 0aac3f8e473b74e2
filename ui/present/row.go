package present

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/status"
)

const longestFolder = 400

// Row is what a tile shows of a session, or else the heading of a group of them.
type Row struct {
	ID     sessions.ID
	Name   string
	Folder string
	// Agent is empty for the default one, and for other programs.
	Agent string
	// Tail is what the session is doing or last said, or else its folder.
	Tail string
	Tone Tone
	// State is the state in words, and Time the short form with its age.
	State, Time string
	// Asks says that Tail is a question which the user has yet to read.
	Asks bool
	// Turn is what was last said, and Settings names the model and the permission mode.
	Turn     status.Turn
	Settings string
	// CutOff says that its turn was cut off, and can be continued.
	CutOff bool
	// Ended says that the process is gone, so that the session can be restarted.
	Ended bool
	// Stalled says which step of its start has failed, if one has.
	Stalled Step
	// CanReply says that there is an agent to send a prompt to.
	CanReply   bool
	Asleep     bool
	Stats      service.Stats
	Activity   []status.Item
	Request    Request
	Queue      []Queued
	Notes      []service.Note
	Tabs       []browser.Tab
	Pulls      []pullowner.Pull
	HeldPrompt HeldPrompt
	// Group is empty outside any workspace, and Heading nil for a session.
	Group   workspace.ID
	Heading *Heading
	// Collapsed says that its group is collapsed, and that it asks nothing of the user.
	Collapsed bool
	// Outside is nil unless the session runs in another terminal.
	Outside *service.OutsideSession
	// Gone marks the place of a closed session, which is kept while rows must not move.
	Gone bool
}

// Step is one of the steps before a session's agent starts.
type Step int

// The steps, of which the zero Step is none.
const (
	MakingWorktree Step = iota + 1
	SettingUp
)

// Request is the request that a tile offers. Its ID is empty if there is none.
type Request struct {
	ID string
	// Answerable says that it can be answered from the tile.
	Answerable bool
	// Others counts the session's other requests.
	Others int
}

// Queued is a prompt that waits to be sent.
type Queued struct {
	ID, Text, Reason string
	// MayForce says that the user may have it sent regardless.
	MayForce bool
}

// HasChips reports whether anything is known that Chips would show.
func (r Row) HasChips() bool {
	return qualified.Machine(r.ID) != "" || r.Agent != "" || !reflect.ValueOf(r.Stats).IsZero() || len(r.Activity)+len(r.Tabs)+len(r.Pulls) > 0
}

// IsSession reports whether the row stands for an open session of Perch's own.
func (r Row) IsSession() bool { return r.Heading == nil && !r.Gone && r.Outside == nil }

// Problem is something that keeps Perch from working, and what to do about it.
type Problem struct{ Cause, Fix string }

// Rows returns a row for each session, and the first moment at which one will
// read differently, which is zero if none will. Folders under home start with ~.
func Rows(list []sessions.Session, stats map[sessions.ID]service.Stats, home string, now time.Time) (rows []Row, changes time.Time) {
	rows = make([]Row, len(list))
	for i, s := range list {
		text, next := Time(s.Status, now)
		changes = Earliest(changes, next)
		row := Row{
			ID: s.ID, Name: s.Name, Agent: OtherAgent(s.Kind), Folder: SessionFolder(s, home), Tail: s.Status.Tail,
			Asks: s.Unread && s.Status.Asks, Turn: s.Status.Turn, Settings: settingsOf(s), CutOff: s.CanContinue(),
			Tone: SessionTone(s), State: Describe(s.Status), Time: text, Ended: s.Status.Ended,
			Asleep:   s.Status.State == status.Asleep,
			CanReply: s.Can().Prompt && s.PID != 0, Stats: stats[s.ID], Activity: s.Status.Activity,
			Request: requestOf(s.Status.Requests), Queue: queueOf(s),
		}
		if s.Unplaced {
			row.Stats = service.Stats{} // they are of the checkout that it was started from
		}
		switch {
		case s.Unplaced && row.Ended:
			row.Stalled = MakingWorktree
		case s.Preparing && row.Ended:
			row.Stalled = SettingUp
		}
		if row.CutOff && s.Status.State.AtRest() {
			row.Tail, row.State = "Its turn was cut off before it finished.", "cut off"
			age, _ := Age(s.Status.Since, now)
			row.Time = strings.TrimSuffix("cut off "+age, " "+justNow)
		}
		if s.Missing == sessions.MissingFolder { // the error is worded for the command line, and too long for a tile
			row.Tail = "Folder missing: " + row.Folder
		}
		if row.Tail == "" && s.Status.State.AtRest() { // as after a restore
			row.Tail = plain.Line(plain.FirstLine(row.Turn.Message), status.MaxTail)
		}
		row.Tail = cmp.Or(row.Tail, row.Folder)
		rows[i] = row
	}
	return rows, changes
}

// requestOf picks the oldest request that a tile can answer, else the oldest.
func requestOf(requests []status.Request) Request {
	if len(requests) == 0 {
		return Request{}
	}
	first := requests[max(slices.IndexFunc(requests, func(r status.Request) bool { return r.Answerable }), 0)]
	return Request{first.ID, first.Answerable, len(requests) - 1}
}

func queueOf(s sessions.Session) (queue []Queued) {
	for _, q := range s.Queue {
		queue = append(queue, Queued{q.ID, plain.Line(q.Text, longestTitle), "This " + q.Why(), q.WaitReason.Overridable()})
	}
	return queue
}

// Time is a session's time in its state, as "waiting 4m" or "12m", and when that text will change.
func Time(s status.Snapshot, now time.Time) (text string, changes time.Time) {
	if s.State == status.Starting || s.State == status.Limited {
		return Describe(s), time.Time{}
	}
	age, changes := Age(s.Since, now)
	word := Describe(s)
	switch tone := ToneOf(s.State); tone {
	case Working, Idle:
		return age, changes
	case Waiting:
		word = tone.String()
	}
	if age == justNow || age == "" {
		return word, changes
	}
	return word + " " + age, changes
}

// Folder writes a path as one printable line, with ~ for the home folder.
func Folder(dir, home string) string {
	if rest, ok := strings.CutPrefix(dir, home); ok && home != "" && (rest == "" || rest[0] == filepath.Separator) {
		dir = "~" + rest
	}
	return plain.Line(dir, longestFolder)
}

// SessionFolder is Folder for a session's, after the name of its machine if that is another.
func SessionFolder(s sessions.Session, home string) string {
	if machine := qualified.Machine(s.ID); machine != "" {
		return machine + ":" + Folder(s.Dir, "")
	}
	return Folder(s.Dir, home)
}

// Index returns the place of a session's row, or -1.
func Index(rows []Row, id sessions.ID) int {
	for i := range rows {
		if rows[i].ID == id {
			return i
		}
	}
	return -1
}
