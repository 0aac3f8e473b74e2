package palette

import (
	"slices"
	"strings"
	"testing"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/kit"
)

func TestASessionIsOfferedWhatItCanDo(t *testing.T) {
	in := func(id sessions.ID, state status.State, ended bool) sessions.Session {
		return sessions.Session{ID: id, Status: status.Snapshot{State: state, Ended: ended}}
	}
	machine := api.Unconnected().State
	machine.Sessions = latest.Of([]sessions.Session{
		in("resting", status.Idle, false), in("busy", status.Working, false), in("failed", status.Error, true), in("turn failed", status.Error, false),
		in("asleep", status.Asleep, true), in("in git", status.Working, false), in("old account", status.Working, false),
	})
	machine.Stats = latest.Of(map[sessions.ID]service.Stats{"in git": {Branch: "topic", Ports: []int{3000}}})
	machine.Notes = latest.Of(map[sessions.ID][]service.Note{"old account": {{Kind: service.AccountChanged}}})
	for id, want := range map[sessions.ID]string{
		"resting":     "Mark unread, Put session to sleep, Close session",
		"busy":        "Close session",
		"failed":      "Restart session, Close session",
		"turn failed": "Put session to sleep, Close session",
		"asleep":      "Mark unread, Wake, Close session",
		"in git":      "Open localhost:3000, Show changes, Close session",
		"old account": "Restart session, Close session",
		"gone":        "",
	} {
		var labels []string
		for _, c := range SessionTable(machine, nil, id).Without(kit.Commands{{Chords: kit.On(WindowKey)}, {Chords: kit.On(ShellKey)}}).Enabled() {
			if !slices.Contains([]string{"Show history", "Open in editor", "Open folder", "Copy path"}, c.Label) { // every session has these
				labels = append(labels, c.Label)
			}
		}
		if got := strings.Join(labels, ", "); got != want {
			t.Errorf("%s is offered %q, want %q", id, got, want)
		}
	}
}
