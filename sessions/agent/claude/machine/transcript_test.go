package machine

import (
	"testing"
	"time"

	"perch/sessions/status"
)

func TestWhichLinesOpenAndCloseATurn(t *testing.T) {
	const opens, closes, silent = "opens", "closes", "says nothing"
	for line, want := range map[string]string{
		`{"type":"user","message":{"content":"prune"}}`:                                    opens,
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"ok"}]}}`:    opens,
		`{"type":"user","isMeta":true,"message":{"content":"Stop hook feedback: more"}}`:   opens,
		`{"type":"assistant","message":{"stop_reason":"tool_use"}}`:                        opens,
		`{"type":"user","message":{"content":[{"text":"[Request interrupted by user]"}]}}`: closes,
		`{"type":"system","subtype":"turn_duration"}`:                                      closes,
		`{"type":"assistant","message":{"stop_reason":"end_turn"}}`:                        silent,
		`{"type":"user","message":{"content":"<command-name>/cost</command-name>"}}`:       silent,
		`{"type":"user","isSidechain":true,"message":{"content":"prune"}}`:                 silent,
		`{"type":"user","isCompactSummary":true,"message":{"content":"So far"}}`:           silent,
		`half a line"}}`: silent,
	} {
		got := silent
		if mark, ok := MarkOf([]byte(line)); ok {
			got = map[bool]string{true: opens, false: closes}[mark.Open]
		}
		if got != want {
			t.Errorf("%s %s, want: %s", line, got, want)
		}
	}
}

func (s *script) mark(open bool, age time.Duration) *script {
	s.m.Transcript(Mark{Open: open, At: s.now.Add(-age)}, Failure{}, s.now)
	return s
}

func TestAMarkFromBeforeAHookDoesNotUndoIt(t *testing.T) {
	s := booted(t).prompt().after(time.Second).stop("a").mark(true, time.Second).is(status.Finished)
	s.after(time.Minute).prompt().after(time.Second).mark(false, time.Minute).is(status.Working)
	s.mark(true, time.Second).after(time.Hour).is(status.Working).mark(false, 0).is(status.Idle)
}
