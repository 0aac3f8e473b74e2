package present

import (
	"strings"
	"testing"
	"time"

	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/sessions/status"
)

func TestAPromptsRowSaysWhatHappenedAndWhatIsNext(t *testing.T) {
	now := time.Date(2027, 1, 6, 10, 0, 0, 0, time.FixedZone("", 9*3600))
	slot := now.Add(-7 * time.Hour).UTC()
	spaces := []workspace.Workspace{{ID: "w", Name: "orchard"}}
	list := []sessions.Session{{ID: "asking", Status: status.Snapshot{State: status.NeedsPermission}}}
	sweep := prompts.Prompt{Text: "Sweep", Workspace: "w", Schedule: "daily 3:00"}
	const plan = "Daily at 03:00 · next tomorrow 03:00 · last success Mon 4 Jan 03:00"
	for _, c := range []struct {
		prompt prompts.Prompt
		runs   []schedule.Run
		tone   Tone
		line   string
	}{
		{prompts.Prompt{Text: "Review {{number}}"}, nil, Dim, "Asks for: number"},
		{prompts.Prompt{Text: "Sweep", Workspace: "gone"}, nil, Failed, "Cannot run: its workspace was removed. Edit it to choose another."},
		{sweep, []schedule.Run{{Outcome: schedule.Started, Finished: slot}}, Finished, plan},
		{sweep, []schedule.Run{{Outcome: schedule.Started, Session: "busy"}}, Working, plan + " · running now"},
		{sweep, []schedule.Run{{At: slot, Outcome: schedule.Failed, Reason: "no claude"}}, Failed, plan + " · failed today 03:00: no claude"},
		{sweep, []schedule.Run{{Session: "asking"}, {At: slot, Outcome: schedule.Skipped, Reason: "it waits"}}, Waiting, plan + " · skipped today 03:00: it waits"},
	} {
		record := schedule.Record{Plan: schedule.Plan{Next: slot.AddDate(0, 0, 1)}, Runs: c.runs, LastSuccess: slot.AddDate(0, 0, -2)}
		if row := PromptRowOf(ReadPrompt(c.prompt), record, spaces, list, now); row.Tone != c.tone || row.Line != c.line {
			t.Errorf("got %v, %q; want %v, %q", row.Tone, row.Line, c.tone, c.line)
		}
	}
}

func TestAHeldRunSaysWhyAndAPastOneWhatItSaid(t *testing.T) {
	now := time.Date(2027, 1, 2, 3, 5, 0, 0, time.UTC)
	record := schedule.Record{Runs: []schedule.Run{{At: now.Add(-day), Outcome: schedule.Started, Finished: now, Said: "Two updates."}}}
	record.Hold = schedule.Hold{Until: now.Add(time.Hour), Reason: "93% of the five-hour limit is used"}
	p := ReadPrompt(prompts.Prompt{Name: "Sweep", Text: "sweep", Schedule: "daily 03:00", Workspace: "w"})
	tone, line := scheduleLine(p, record, sessions.Session{}, now)
	if tone != Limited || !strings.HasSuffix(line, "waits until today 04:05, as 93% of the five-hour limit is used") {
		t.Errorf("its row is %v: %q", tone, line)
	}
	if got := History(record.Runs, now); got[0].Said != "Two updates." {
		t.Errorf("its history is %+v", got)
	}
}
