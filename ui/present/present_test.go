package present

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"perch/internal/feature/evidence"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

func noon() time.Time { return time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC) }

func session(name string, state status.State, age time.Duration) sessions.Session {
	return sessions.Session{ID: sessions.ID(name), Name: name, Status: status.Snapshot{State: state, Since: noon().Add(-age)}}
}

func TestTimeReadsAsTheStateAndItsAge(t *testing.T) {
	for _, c := range []struct {
		state status.State
		age   time.Duration
		want  string
	}{
		{status.Starting, time.Hour, "starting"},
		{status.Working, -time.Hour, "now"},
		{status.ToolRunning, 12 * time.Minute, "12m"},
		{status.Idle, 50 * time.Hour, "2d"},
		{status.NeedsInput, time.Second, "waiting"},
		{status.NeedsPermission, 47 * time.Second, "waiting 40s"},
		{status.Finished, 2 * time.Minute, "done 2m"},
		{status.Error, 3 * time.Hour, "error 3h"},
		{status.Exited, time.Minute, "exited 1m"},
	} {
		if got, _ := Time(session("", c.state, c.age).Status, noon()); got != c.want {
			t.Errorf("%s for %v reads %q, want %q", c.state, c.age, got, c.want)
		}
	}
}

func TestARestoredTileShowsWhatWasLastSaid(t *testing.T) {
	s := session("orchard", status.Idle, 0)
	s.Status.Turn.Message = "The pears are in.\n\nThe plums are next."
	if rows, _ := Rows([]sessions.Session{s}, nil, "", noon()); rows[0].Tail != "The pears are in." {
		t.Errorf("the tile says %q", rows[0].Tail)
	}
}

func TestAgeChangesExactlyWhenItSays(t *testing.T) {
	for now := noon(); now.Before(noon().Add(4 * day)); {
		text, changes := Age(noon(), now)
		before, _ := Age(noon(), changes.Add(-1))
		after, _ := Age(noon(), changes)
		if before != text || after == text {
			t.Fatalf("%q is %q just before its change and %q at it", text, before, after)
		}
		now = changes
	}
}

func TestRowsChangeWithTheSoonestOne(t *testing.T) {
	_, changes := Rows([]sessions.Session{
		session("a", status.Idle, time.Hour), session("b", status.Working, 95*time.Second), session("c", status.Starting, 0),
	}, nil, "", noon())
	if got := changes.Sub(noon()); got != 25*time.Second {
		t.Errorf("next change in %v, want 25s", got)
	}
}

func TestOnlyTheHomeFolderBecomesATilde(t *testing.T) {
	for dir, want := range map[string]string{"/home/pat": "~", "/home/pat/a\x1b": "~/a", "/home/patty": "/home/patty"} {
		if got := Folder(filepath.FromSlash(dir), filepath.FromSlash("/home/pat")); got != filepath.FromSlash(want) {
			t.Errorf("%q reads %q, want %q", dir, got, want)
		}
	}
}

func TestBadgeCountsWaitingElseShowsWorkingElseError(t *testing.T) {
	var list []sessions.Session
	for _, step := range []struct {
		add  status.State
		want Badge
	}{
		{status.Finished, Badge{Idle, 0}},
		{status.Error, Badge{Failed, 0}},
		{status.ToolRunning, Badge{Working, 0}},
		{status.NeedsInput, Badge{Waiting, 1}},
		{status.NeedsPermission, Badge{Waiting, 2}},
	} {
		list = append(list, session("", step.add, 0))
		if got := Count(list).Badge(); got != step.want {
			t.Errorf("with %s, the badge is %v, want %v", Count(list), got, step.want)
		}
	}
}

func TestMenuStartsWithTheLongestWait(t *testing.T) {
	list := []sessions.Session{
		session("a\xff", status.Working, time.Hour), session("b", status.NeedsInput, time.Second),
		session("c", status.Idle, day), session("d", status.NeedsPermission, time.Minute),
	}
	var order []string
	for _, entry := range Entries(list) {
		order = append(order, string(entry.ID[0]))
		if strings.ToValidUTF8(entry.Label, "") != entry.Label {
			t.Errorf("label %q is not UTF-8", entry.Label)
		}
	}
	if !slices.Equal(order, []string{"d", "b", "a", "c"}) || list[1].ID != "b" {
		t.Errorf("order is %v, from %v", order, list)
	}
}

func TestWarningNamesAFewAndCountsTheRest(t *testing.T) {
	list := []sessions.Session{session("resting", status.Finished, 0)}
	if got := Interrupted(list, sessions.Session.CloseWarning); got != "" {
		t.Errorf("warned %q of a session at rest", got)
	}
	for i := range 9 {
		list = append(list, session(fmt.Sprint("s", i), status.Working, 0))
	}
	if got := Interrupted(list, sessions.Session.CloseWarning); !strings.HasPrefix(got, "“s0” is working.\n") || !strings.HasSuffix(got, "“s4” is working.\n4 more are in the middle of something.") {
		t.Errorf("warned %q", got)
	}
}

func TestWorkInTheBackgroundIsWorthAWarning(t *testing.T) {
	s := session("ledger", status.Finished, 0)
	s.Status.Activity = []status.Item{{Kind: status.Subagent}}
	if got := Interrupted([]sessions.Session{s}, sessions.Session.CloseWarning); got != "“ledger” has work in the background." {
		t.Errorf("warned %q", got)
	}
}

func TestADraftOrAQueuedPromptIsWorthAWarning(t *testing.T) {
	drafting, queuing := session("ledger", status.Finished, 0), session("till", status.Finished, 0)
	drafting.Status.Draft, queuing.Queue = true, []keeper.Queued{{ID: "q1"}}
	const want = "“ledger” may have a draft in its terminal.\n“till” has a prompt waiting."
	if got := Interrupted([]sessions.Session{drafting, queuing}, sessions.Session.CloseWarning); got != want {
		t.Errorf("warned %q", got)
	}
}

func TestQuantitiesAreShortAndNeverOverstated(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 999: "999", 1000: "1k", 1290: "1.2k", 48_900: "48k", 999_999: "999k", 3_100_000: "3.1M", 2e12: "2000B"} {
		if got := Quantity(n); got != want {
			t.Errorf("%d reads %q, want %q", n, got, want)
		}
	}
}

func TestALongTaskListKeepsWhatIsLeftToDo(t *testing.T) {
	var tasks []status.Item
	for i := range 12 {
		tasks = append(tasks, status.Item{Kind: status.Task, Title: fmt.Sprint("t", i), Done: i < 10})
	}
	list := Lists(tasks, noon())[0]
	if last := list.Items[len(list.Items)-1]; list.Title != "10 of 12 tasks done" || list.More != "and 4 more" || last != (Item{Idle, "t11", ""}) {
		t.Errorf("got %+v", list)
	}
}

func TestAResultIsNotCalledCurrentInACheckoutThatIsNotWatched(t *testing.T) {
	stats := service.Stats{Check: service.Check{State: evidence.Passed, Unwatched: true}}
	if label, explained := Chips(stats, nil)[0].Text, Explain(stats); !strings.Contains(label, "may be stale") || strings.Contains(explained, "these files") {
		t.Errorf("the tile says %q, and explains %q", label, explained)
	}
}
