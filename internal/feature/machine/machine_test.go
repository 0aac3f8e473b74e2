package machine

import (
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

func TestAQuestionIsAFewPrintableLines(t *testing.T) {
	q := Asking{Text: strings.Repeat("banner\n", 100) + "\x1b[2JCode:" + strings.Repeat("x", 1e5)}.question()
	if q.Kind != Secret || len(q.Text) > 500 || strings.Contains(q.Text, "\x1b") || !strings.Contains(q.Text, "Code:") {
		t.Errorf("got %+v", q)
	}
}
