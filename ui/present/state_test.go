package present

import (
	"testing"
	"time"

	"perch/sessions"
	"perch/sessions/status"
)

func TestALimitShowsItsTimeAndCallsForNobody(t *testing.T) {
	since := time.Date(2027, 1, 2, 21, 0, 0, 0, time.Local)
	for wait, want := range map[time.Duration]string{4 * time.Hour: "◷ a — limited until 01:00", 4 * day: "◷ a — limited until 6 Jan"} {
		list := []sessions.Session{{ID: "a", Name: "a", Status: status.Snapshot{State: status.Limited, Since: since, ResumesAt: since.Add(wait)}}}
		if got := Entries(list)[0].Label; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		pill, _ := PillOf(list, since)
		if counts := Count(list); pill != (Pill{}) || counts.Badge() != (Badge{Tone: Limited}) || counts.String() != "1 limited" {
			t.Errorf("the pill reads %+v, the badge %+v, the count %q", pill, counts.Badge(), counts)
		}
	}
}
