package planlimit

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"perch/sessions/status"
)

func nine() time.Time { return time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC) }

// figure is of a five-hour window that began at nine.
func figure(minute int, percent float64) status.PlanLimit {
	return status.PlanLimit{
		Agent: "claude", Account: "pat", Window: status.FiveHour, UsedPercent: percent,
		ResetsAt: nine().Add(5 * time.Hour), SeenAt: nine().Add(time.Duration(minute) * time.Minute),
	}
}

func TestRisesGoToTheSessionsThatReportThem(t *testing.T) {
	ws := Windows{}.With("a", figure(1, 10)).With("b", figure(2, 16)).With("a", figure(3, 18)).With("c", figure(4, 12)).With("a", figure(60, 50))
	if got, want := ws[0].Spent, map[string]float64{"a": 2, "b": 6, "c": 0}; !reflect.DeepEqual(got, want) || ws[0].Percent() != 50 {
		t.Errorf("got %+v, want it spent as %v", ws[0], want)
	}
	if got := ws[0].Spenders(); !slices.Equal(got, []string{"b", "a", "c"}) {
		t.Errorf("the spenders are %v", got)
	}
}

func TestAccountsAreKeptApartAndAResetBeginsAfresh(t *testing.T) {
	other, next := figure(2, 5), figure(301, 1)
	other.Account, next.ResetsAt = "ana", nine().Add(10*time.Hour)
	ws := Windows{}.With("a", figure(1, 85)).With("b", other)
	if len(ws) != 2 || ws[0].Percent() != 5 || ws[1].Percent() != 85 || !ws[0].WarnedAt.IsZero() || ws[1].WarnedAt.IsZero() {
		t.Fatalf("got %+v", ws)
	}
	ws = ws.With("c", next).At(next.SeenAt)
	if len(ws) != 1 || ws[0].Percent() != 1 || !ws[0].WarnedAt.IsZero() || !slices.Equal(ws[0].Spenders(), []string{"c"}) {
		t.Errorf("after the reset: %+v", ws)
	}
}

func TestRunsOutAtTheRecentRate(t *testing.T) {
	var ws Windows
	for minute := 1; minute <= 180; minute++ { // two slow hours, then a point a minute
		ws = ws.With("a", figure(minute, max(float64(minute)/12, float64(minute-110))))
		if got := ws[0].RunsOutAt(ws[0].SeenAt); minute <= 120 && !got.IsZero() {
			t.Fatalf("at minute %d it runs out at %v", minute, got)
		}
	}
	if got, want := ws[0].RunsOutAt(ws[0].SeenAt), nine().Add(210*time.Minute); !got.Equal(want) {
		t.Errorf("it runs out at %v, want %v", got, want)
	}
	if got := ws[0].RunsOutAt(ws[0].SeenAt.Add(20 * time.Minute)); !got.IsZero() {
		t.Errorf("nothing spends it, yet it runs out at %v", got)
	}
}

func TestAnyFiguresLeaveASmallWindowThatWarnsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var ws Windows
		var warned time.Time
		for minute, percent := 1, 0.0; minute < 300; minute += rapid.IntRange(1, 14).Draw(t, "gap") {
			percent = min(percent+float64(rapid.IntRange(0, 9).Draw(t, "rise")), 100)
			session, f := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "session"), figure(minute, percent)
			ws = ws.With(session, f)
			w := ws[0]
			if !reflect.DeepEqual(ws.With(session, f), ws) {
				t.Fatal("a repeated figure changed it")
			}
			if len(w.Samples) > 10 || w.Spent["a"]+w.Spent["b"] > percent || !warned.IsZero() && !w.WarnedAt.Equal(warned) {
				t.Fatalf("got %+v", w)
			}
			if out := w.RunsOutAt(f.SeenAt); !out.IsZero() && (out.Before(f.SeenAt) || out.After(f.ResetsAt)) {
				t.Fatalf("it runs out at %v: %+v", out, w)
			}
			warned = w.WarnedAt
		}
	})
}
