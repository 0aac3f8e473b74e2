package program

import (
	"slices"
	"strings"
	"testing"
	"time"

	"perch/sessions/status"
)

func TestWhichCommandsAreAgents(t *testing.T) {
	for command, want := range map[string]string{
		"/usr/local/bin/codex -m big":           "codex",
		`C:\npm\OpenCode.cmd`:                   "opencode",
		"env A=1 npx -y @google/gemini-cli@0.7": "gemini",
		"node /lib/@openai/codex/bin/codex.js":  "codex",
		"bash -lc cd src && exec claude":        "claude",
		"env -u GH_TOKEN timeout 2h codex":      "codex",
		"sudo -u claude make":                   "",
		"vim codex":                             "",
		"npm run dev":                           "",
		"sh -c cd ~/code/codex && make":         "",
	} {
		if got := agentIn(strings.Fields(command)); got != want {
			t.Errorf("%s is %q, want %q", command, got, want)
		}
	}
}

func TestAPromptForAnAgentWaitsUnlessItIsKnownToRest(t *testing.T) {
	now := time.Now()
	m := newMachine(now)
	want := func(after string, reasons ...status.WaitReason) {
		t.Helper()
		if got := m.Readiness(now).WaitReasons; !slices.Equal(got, reasons) {
			t.Errorf("after %s it waits for %q, want %q", after, got, reasons)
		}
	}
	m.agent = "codex"
	want("the launch", status.MaybeDialog)
	m.Report("state=blocked:kind=permission:id=startup/trust", now)
	want("a start-up dialog", status.DialogUp)
	m.Report("state=clear:id=startup/trust", now)
	m.Report("state=idle", now)
	want("a report of rest")
	m.Typed([]byte("/model\r"), now)
	want("a command that may open a dialog", status.MaybeDialog)
	m.Report("state=idle", now)
	m.submitting(now)
	want("a sent prompt, which may be such a command", status.MaybeDialog)

	m = newMachine(now)
	m.agent = gemini
	m.WindowTitle("◇  Ready (work)", now)
	want("a title that its start-up dialogs have too", status.MaybeDialog)
	m.WindowTitle("✦  Working…", now)
	m.WindowTitle("✋  Action Required", now)
	want("a request", status.DialogUp)
	m.WindowTitle("◇  Ready (work)", now)
	want("a turn")
}
