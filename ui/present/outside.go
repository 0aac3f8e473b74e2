package present

import (
	"fmt"
	"time"

	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/status"
)

// OutsideGroup is the Group of the sessions in other terminals. No workspace has this id.
const OutsideGroup workspace.ID = " outside"

// OutsideRows returns a heading and a row for each session in another terminal, and when one will read differently.
func OutsideRows(list []service.OutsideSession, home string, now time.Time) (rows []Row, changes time.Time) {
	if len(list) == 0 {
		return nil, changes
	}
	heading := &Heading{}
	rows = append(rows, Row{ID: HeadingID(OutsideGroup), Name: "In other terminals", Group: OutsideGroup, Heading: heading})
	for _, s := range list {
		snapshot := status.Snapshot{State: s.State, Since: s.Since}
		text, next := Time(snapshot, now)
		row := Row{
			ID: sessions.ID(fmt.Sprint("outside ", s.Process)), Group: OutsideGroup, Outside: &s, Name: s.Name, Folder: Folder(s.Dir, home),
			Tone: ToneOf(s.State), State: Describe(snapshot), Time: text, Settings: fmt.Sprintf("Process %d. Click to take it over.", s.Process.PID),
		}
		row.Tail = row.Folder
		if s.State.Waiting() {
			row.Tail = capital(row.State) + " · " + row.Folder
		}
		heading.Counts[row.Tone]++
		rows, changes = append(rows, row), Earliest(changes, next)
	}
	return rows, changes
}

// WithOutside adds the sessions that are blocked in other terminals.
func (c Counts) WithOutside(list []service.OutsideSession) Counts {
	for _, s := range list {
		if s.State.Waiting() {
			c[Waiting]++
		}
	}
	return c
}

// TakeOverDetail says what a take-over does to a session.
func TakeOverDetail(s service.OutsideSession) string {
	when := "now"
	if !s.AtRest() {
		when = "once it is at rest"
	}
	lost := "Text that you have typed there but not sent is lost."
	if s.Background {
		lost = "Its background commands end, and text that you have typed there but not sent is lost."
	}
	return "Perch ends it in its terminal " + when + ", and resumes the conversation here with the same folder, arguments and mode. " + lost
}

// OutsideEntry is the tray menu's line for a session that is blocked in another terminal.
func OutsideEntry(s service.OutsideSession) string {
	return Entries([]sessions.Session{{Name: s.Name, Status: status.Snapshot{State: s.State}}})[0].Label + ", in another terminal"
}
