package machine

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"perch/hookserver"
	"perch/sessions/status"
)

type traceLine struct {
	MS     int             `json:"ms"`
	Launch bool            `json:"launch"`
	Exit   bool            `json:"exit"`
	Typed  string          `json:"typed"`
	Hook   json.RawMessage `json:"hook"`
	OSC    string          `json:"osc"`
	File   *SessionFile    `json:"file"`
	Truth  string          `json:"truth"`
}

type trace struct {
	name  string
	lines []traceLine
}

func loadTraces(t *testing.T) []trace {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.jsonl")
	if len(paths) == 0 {
		t.Fatal("no traces")
	}
	var traces []trace
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		tr := trace{name: strings.TrimSuffix(filepath.Base(path), ".jsonl")}
		for text := range bytes.Lines(data) {
			var line traceLine
			if err := json.Unmarshal(text, &line); err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			tr.lines = append(tr.lines, line)
		}
		traces = append(traces, tr)
	}
	return traces
}

// sources are the channels that a replay lets through.
type sources struct{ hooks, osc, file, keys bool }

func (tr trace) hasOSC() bool { return !strings.HasPrefix(tr.name, "older_cli") }

// replay calls each after every line.
func (tr trace) replay(t *testing.T, from sources, each func(traceLine, status.Snapshot)) {
	t.Helper()
	var m *Machine
	for _, line := range tr.lines {
		now := epoch.Add(time.Duration(line.MS) * time.Millisecond)
		switch {
		case line.Launch:
			m = New(Launch{Dir: "/home/dev/project"}, now)
		case line.Exit:
			m.Exit(false, "", now)
		case line.Typed != "" && from.keys:
			m.Typed([]byte(line.Typed), now)
		case line.Hook != nil && from.hooks:
			e, err := hookserver.Decode(bytes.NewReader(line.Hook))
			if err != nil {
				t.Fatal(err)
			}
			m.Hook(e, now)
		case line.OSC != "" && from.osc:
			m.Report(line.OSC, now)
		case line.File != nil && from.file:
			m.File(*line.File, now)
		default:
			m.Tick(now)
		}
		each(line, m.Snapshot())
	}
}

func stateOf(truth string) status.State {
	return map[string]status.State{
		"Idle": status.Idle, "DialogOpen": status.Idle, "Working": status.Working, "ToolRunning": status.ToolRunning, "Error": status.Error,
		"NeedsPermission": status.NeedsPermission, "NeedsInput": status.NeedsInput, "TurnFinished": status.Finished, "Done": status.Exited,
	}[truth]
}

func TestEveryCheckpointHasItsExactState(t *testing.T) {
	for name, from := range map[string]sources{
		"both reports":          {hooks: true, osc: true, file: true, keys: true},
		"both reports, no keys": {hooks: true, osc: true, file: true},
		"OSC 7501 alone":        {hooks: true, osc: true},
		"session file alone":    {hooks: true, file: true},
		"session file and keys": {hooks: true, file: true, keys: true},
	} {
		t.Run(name, func(t *testing.T) {
			checkpoints := 0
			for _, tr := range loadTraces(t) {
				if !from.file && !tr.hasOSC() {
					continue
				}
				tr.replay(t, from, func(line traceLine, got status.Snapshot) {
					if line.Truth == "" {
						return
					}
					checkpoints++
					want := []status.State{stateOf(line.Truth)}
					if line.Truth == "DialogOpen" && (!from.keys || !from.file) {
						want = append(want, status.Finished, status.Error) // nothing shows that the user has moved on from the last turn
					}
					if !slices.Contains(want, got.State) {
						t.Errorf("%s at %d ms: %s, want %s", tr.name, line.MS, got.State, line.Truth)
					}
					if from.file && got.Dialog != (line.Truth == "DialogOpen") {
						t.Errorf("%s at %d ms: Dialog is %t at %s", tr.name, line.MS, got.Dialog, line.Truth)
					}
				})
			}
			t.Logf("%d checkpoints", checkpoints)
		})
	}
}

func hasAgents(trace string) bool {
	return strings.HasPrefix(trace, "subagent_background") || trace == "teammate" || trace == "workflow"
}

func TestWithHooksOffEveryWaitIsStillSeen(t *testing.T) {
	for _, tr := range loadTraces(t) {
		tr.replay(t, sources{osc: true, file: true, keys: true}, func(line traceLine, got status.Snapshot) {
			want := stateOf(line.Truth)
			delegated := want == status.Finished && got.State.Busy() && hasAgents(tr.name)
			switch {
			case line.Truth == "" || delegated: // without Stop, an agent at work looks like the main thread
			case want.Waiting() != got.State.Waiting(), want.Busy() != got.State.Busy(), (want == status.Error) != (got.State == status.Error):
				t.Errorf("%s at %d ms: %s, want %s", tr.name, line.MS, got.State, line.Truth)
			}
		})
	}
}

// The checkpoints are far apart. Between them, the light must not flicker to
// "finished" or "idle" in the middle of a job either.
func TestAlertsComeOncePerJob(t *testing.T) {
	want := map[string][]status.State{
		"plain_turn":                     {status.Finished},
		"permission_approve":             {status.NeedsPermission, status.Finished},
		"permission_esc":                 {status.NeedsPermission},
		"interrupt_streaming":            nil,
		"api_errors":                     {status.Error, status.Error, status.Error, status.Error, status.Error},
		"subagent_background":            {status.Finished},
		"subagent_background_permission": {status.NeedsPermission, status.Finished, status.NeedsPermission, status.Finished},
		"workflow":                       {status.NeedsPermission, status.Finished},
		"stop_block_and_context":         {status.Finished, status.Finished},
		"queued_prompt":                  {status.Finished, status.Finished, status.Finished},
		"parallel_tools":                 {status.NeedsPermission, status.NeedsPermission, status.Finished, status.NeedsPermission, status.NeedsPermission, status.Finished},
	}
	for _, tr := range loadTraces(t) {
		expected, listed := want[tr.name]
		if !listed {
			continue
		}
		for _, from := range []sources{{hooks: true, osc: true, file: true, keys: true}, {hooks: true, file: true, keys: true}} {
			var alerts []status.State
			last := 0
			tr.replay(t, from, func(_ traceLine, got status.Snapshot) {
				if got.AlertID > last {
					alerts, last = append(alerts, got.State), got.AlertID
				}
			})
			if !slices.Equal(alerts, expected) {
				t.Errorf("%s with %+v: alerts %v, want %v", tr.name, from, alerts, expected)
			}
		}
	}
}

func TestActivityAppearsAndNeverSticks(t *testing.T) {
	peaks := map[string]struct {
		kind       status.Kind
		peak, left int
	}{
		"bash_background":                {status.Shell, 1, 0},
		"monitor":                        {status.Shell, 1, 0},
		"subagent_background":            {status.Subagent, 1, 0},
		"subagent_foreground_permission": {status.Subagent, 1, 0},
		"workflow":                       {status.Workflow, 1, 0},
		"teammate":                       {status.Teammate, 1, 1},
		"cron":                           {status.Schedule, 2, 1},
		"tasks":                          {status.Task, 1, 0},
		"slash_commands":                 {status.Subagent, 0, 0},
	}
	for _, tr := range loadTraces(t) {
		want, listed := peaks[tr.name]
		if !listed {
			continue
		}
		var peak int
		var last status.Snapshot
		tr.replay(t, sources{hooks: true, osc: true, file: true}, func(_ traceLine, got status.Snapshot) {
			peak, last = max(peak, got.Count(want.kind)), got
		})
		if peak != want.peak || len(last.Activity) != want.left {
			t.Errorf("%s: at most %d of %s and %v left, want %d and %d", tr.name, peak, want.kind, last.Activity, want.peak, want.left)
		}
	}
}

func TestAWorkflowsOwnSubagentsAreNotCountedBesideIt(t *testing.T) {
	traces := loadTraces(t)
	workflow := traces[slices.IndexFunc(traces, func(tr trace) bool { return tr.name == "workflow" })]
	workflow.replay(t, sources{hooks: true, osc: true, file: true}, func(_ traceLine, got status.Snapshot) {
		if got.Count(status.Subagent) > 0 {
			t.Fatalf("the activity is %+v", got.Activity)
		}
	})
}
