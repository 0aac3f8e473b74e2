package present

import (
	"slices"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
)

// Prompt is a saved prompt with its parsed placeholders and schedule, which are too
// slow to work out for each frame.
type Prompt struct {
	prompts.Prompt
	Fields []prompts.Field
	Rule   schedule.Rule
	// Err is why its schedule cannot run, if it cannot.
	Err error
	// Excerpt is the start of its text, on one line.
	Excerpt string
}

// ReadPrompt takes as long as the prompt's text is.
func ReadPrompt(p prompts.Prompt) Prompt {
	rule, fault := service.RuleOf(p)
	return Prompt{Prompt: p, Fields: p.Fields(), Rule: rule, Err: fault, Excerpt: plain.Line(p.Text, 240)}
}

// Scheduled reports whether the prompt has a schedule that works, even if that is paused.
func (p Prompt) Scheduled() bool { return !p.Rule.IsZero() }

// OfferedIn reports whether the prompt belongs in a workspace's lists. All do in those of none.
func (p Prompt) OfferedIn(id workspace.ID) bool {
	return id == "" || p.Workspace == string(id) || p.Workspace == "" && qualified.Machine(p.ID) == qualified.Machine(id)
}

// Placeholders names the placeholders, if there are any.
func (p Prompt) Placeholders() string {
	if len(p.Fields) == 0 {
		return ""
	}
	names := make([]string, len(p.Fields))
	for i, f := range p.Fields {
		names[i] = f.Name
	}
	return "Asks for: " + plain.Line(strings.Join(names, ", "), 120)
}

// Preview says what a schedule would do from now on.
func (p Prompt) Preview(now time.Time) string {
	if machine := qualified.Machine(p.Workspace); machine != "" { // which may be in another zone
		return p.Rule.Describe() + ", by the clock of " + machine + "."
	}
	var slots []string
	for _, slot := range p.Rule.Upcoming(now, 3) {
		slots = append(slots, ShortTime(slot, now))
	}
	if p.Paused {
		return p.Rule.Describe() + ", but paused. It would run " + strings.Join(slots, ", ") + "."
	}
	return p.Rule.Describe() + ". Next runs: " + strings.Join(slots, ", ") + "."
}

// PromptRow is a prompt as its screen shows it.
type PromptRow struct {
	Prompt
	// Place is the name of its workspace.
	Place string
	// Tone is Dim when there is nothing to tell.
	Tone Tone
	Line string
	// Session is that of its last run, if it is still open.
	Session sessions.ID
	Runs    []schedule.Run
}

// PromptRowOf returns the row of a prompt.
func PromptRowOf(p Prompt, record schedule.Record, spaces []workspace.Workspace, list []sessions.Session, now time.Time) PromptRow {
	row := PromptRow{Prompt: p, Place: "All workspaces", Tone: Dim, Line: p.Excerpt, Runs: record.Runs}
	live, _ := sessions.ByID(list, sessions.ID(record.Current().Session))
	row.Session = live.ID
	w, missing := workspace.Find(spaces, p.Workspace)
	if p.Workspace != "" {
		row.Place = w.Name
	} else if machine := qualified.Machine(p.ID); machine != "" {
		row.Place = "All on " + machine
	}
	switch {
	case p.Workspace != "" && missing != nil:
		row.Tone, row.Line = Failed, "Cannot run: its workspace was removed. Edit it to choose another."
	case p.Err != nil:
		row.Tone, row.Line = Failed, "Its schedule cannot run: "+p.Err.Error()
	case p.Scheduled():
		row.Tone, row.Line = scheduleLine(p, record, live, now)
	case len(p.Fields) > 0:
		row.Line = p.Placeholders()
	}
	return row
}

// scheduleLine puts the reason last, as it is the part that may be cut short.
func scheduleLine(p Prompt, record schedule.Record, live sessions.Session, now time.Time) (Tone, string) {
	parts := []string{p.Rule.Describe(), "paused"}
	if !record.Next.IsZero() {
		parts[1] = "next " + ShortTime(record.Next, now)
	}
	if record.Hold.Until.After(now) {
		return Limited, parts[0] + " · waits until " + ShortTime(record.Hold.Until, now) + ", as " + record.Hold.Reason
	}
	if !record.LastSuccess.IsZero() {
		parts = append(parts, "last success "+ShortTime(record.LastSuccess, now))
	}
	tone, news := Idle, "not run yet"
	if len(record.Runs) > 0 {
		last := record.Runs[len(record.Runs)-1]
		tone = toneOfRun(last)
		switch {
		case last.Outcome != schedule.Started:
			news = string(last.Outcome) + " " + ShortTime(last.At, now) + ": " + plain.Line(last.Reason, longestReason)
		case tone == Finished:
			news = ""
		case live.Status.State.Waiting():
			news = "waiting for you"
		default:
			news = "running now"
		}
	}
	if live.Status.State.Waiting() {
		tone = Waiting
	}
	return tone, strings.TrimSuffix(strings.Join(append(parts, news), " · "), " · ")
}

const longestReason = 300

func toneOfRun(run schedule.Run) Tone {
	switch {
	case run.Outcome == schedule.Failed:
		return Failed
	case run.Outcome == schedule.Skipped:
		return Idle
	case run.Finished.IsZero():
		return Working
	}
	return Finished
}

// PastRun is one line of a prompt's history.
type PastRun struct {
	Tone             Tone
	When, What, Said string
}

// History returns the runs, newest first.
func History(runs []schedule.Run, now time.Time) (lines []PastRun) {
	for _, run := range slices.Backward(runs) {
		tone := toneOfRun(run)
		what := map[Tone]string{Failed: "Failed", Idle: "Skipped", Working: "Started", Finished: "Succeeded"}[tone]
		switch {
		case run.Slot.IsZero():
			what += " (run by hand)"
		case run.Missed >= schedule.MaxMissed:
			what += " (for all the runs missed since " + ShortTime(run.Slot, now) + ")"
		case run.Missed > 1:
			what += " (for " + Plural(run.Missed, "missed run") + ", from " + ShortTime(run.Slot, now) + ")"
		case run.Missed == 1:
			what += " (late, for " + ShortTime(run.Slot, now) + ")"
		}
		if run.Reason != "" {
			what += ": " + plain.Line(run.Reason, longestReason)
		}
		lines = append(lines, PastRun{tone, ShortTime(run.At, now), what, run.Said})
	}
	return lines
}

// ShortTime writes a time in now's zone, with as little of its date as will do.
func ShortTime(t, now time.Time) string {
	t = t.In(now.Location())
	layout := "2 Jan 2006 15:04"
	if t.Year() == now.Year() {
		layout = "Mon 2 Jan 15:04"
	}
	for i, name := range []string{"yesterday", "today", "tomorrow"} {
		day := time.Date(now.Year(), now.Month(), now.Day()+i-1, 12, 0, 0, 0, now.Location())
		if t.Year() == day.Year() && t.YearDay() == day.YearDay() {
			layout = name + " 15:04"
		}
	}
	return t.Format(layout)
}
