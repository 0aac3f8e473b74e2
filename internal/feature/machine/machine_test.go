package machine

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestLogindsSettingsSayWhoIsKilledAtLogout(t *testing.T) {
	for _, c := range []struct {
		main, dropIn string
		killed       bool
	}{
		{"", "", false},
		{"#KillUserProcesses=no", "", false},
		{"#KillUserProcesses=yes", "", true},
		{"KillUserProcesses=no\n#KillUserProcesses=yes", "", false},
		{"#KillUserProcesses=no", "KillUserProcesses = true", true},
		{"KillUserProcesses=yes", "KillExcludeUsers=root pat", false},
		{"KillOnlyUsers=pat", "", true},
		{"KillUserProcesses=yes\nKillOnlyUsers=sam", "", false},
	} {
		root := fstest.MapFS{"usr/lib/systemd/logind.conf": {Data: []byte(c.main)}, "etc/systemd/logind.conf.d/own.conf": {Data: []byte(c.dropIn)}}
		if got := KilledAtLogout(root, "pat"); got != c.killed {
			t.Errorf("%q with %q: got %t", c.main, c.dropIn, got)
		}
	}
}

func TestANameOrDestinationCannotBeAPathOrAnOption(t *testing.T) {
	for _, bad := range []Machine{{"", "host"}, {"../x", "host"}, {"a@b", "host"}, {".", "host"}, {"a", ""}, {"a", "-oProxyCommand=x"}, {"a", "host rm"}} {
		if bad.check() == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
	if err := (Machine{"build-2.eu", "ssh://pat@[::1]:2222"}).check(); err != nil {
		t.Error(err)
	}
}

func TestRetriesBackOffButNeverStop(t *testing.T) {
	for down, longest := range map[time.Duration]time.Duration{0: firstRetry, 16 * time.Second: 2 * time.Second, 1000 * time.Hour: lastRetry} {
		if got := retryDelay(down, false); got > longest || got < longest/2 {
			t.Errorf("after %v it waits %v", down, got)
		}
	}
}

func TestAnUpgradeThatIsCutOffIsReported(t *testing.T) {
	const old = systemLine + " Linux x86_64 perch v1\n"
	for first, want := range map[string]string{old: "its Perch is still version v1: the new one was not installed", old + ReadyLine + "\n": ""} {
		l := &link{settled: make(chan struct{}), manager: New(Config{
			Outdated: func(string) bool { return true },
			Build:    func(context.Context, string, string, func(int)) ([]byte, error) { return []byte("v2"), nil },
		})}
		for _, said := range []string{first, old + ReadyLine + "\n"} {
			ctx, a := l.newAttempt(t.Context())
			_, _ = l.startRelay(ctx, a, struct { // the status tells the outcome
				io.ReadCloser
				io.Writer
			}{io.NopCloser(strings.NewReader(said)), io.Discard})
			a.timer.Stop()
		}
		if l.connected(Host{Version: "v1"}); l.status.Warning != want {
			t.Errorf("the warning is %q, want %q", l.status.Warning, want)
		}
	}
}

func TestAQuestionIsAFewPrintableLines(t *testing.T) {
	q := Asking{Text: strings.Repeat("banner\n", 100) + "\x1b[2JCode:" + strings.Repeat("x", 1e5)}.question()
	if q.Kind != Secret || len(q.Text) > 500 || strings.Contains(q.Text, "\x1b") || !strings.Contains(q.Text, "Code:") {
		t.Errorf("got %+v", q)
	}
}
