package hookserver

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func merged(users string, add Additions) (string, error) {
	add.Forward, add.Allowed = []string{"perch"}, []string{"perch task ls"}
	settings, err := Endpoint{URL: "http://127.0.0.1:4321/hook"}.Settings([]byte(users), add)
	return string(settings), err
}

func TestSettingsThatCannotBeMergedNameTheCause(t *testing.T) {
	for users, cause := range map[string]string{
		`[]`: "not a JSON object", `null`: "null", `{"hooks":{"Stop":{}}}`: `"hooks"`, `{"permissions":{"allow":1}}`: `"permissions"`,
		`{"sandbox":true}`: `"sandbox" is not an object`,
	} {
		if _, err := merged(users, Additions{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", users, err)
		}
	}
}

func TestAllowedCommandsJoinTheUsersPermissions(t *testing.T) {
	settings, err := merged(`{"permissions":{"allow":["Read"],"deny":["Write"]}}`, Additions{})
	rules := `"Bash(perch task ls:*)"`
	if runtime.GOOS == "windows" {
		rules += `,"PowerShell(perch task ls:*)"`
	}
	if want := `"permissions":{"allow":["Read",` + rules + `],"deny":["Write"]}`; err != nil || !strings.Contains(settings, want) {
		t.Errorf("got %s, %v", settings, err)
	}
}

func TestTheSandboxIsWidenedByThePortAndTheBoardAlone(t *testing.T) {
	const users = `{"sandbox":{"network":{"allowedDomains":["example.com"]}}}`
	for byCommand, want := range map[bool]string{
		false: `"sandbox":{"filesystem":{"allowWrite":["/board"]},"network":{"allowedDomains":["example.com","127.0.0.1:4321"]}}`,
		true:  `"sandbox":{"filesystem":{"allowWrite":["/board"]},"network":{"allowedDomains":["example.com"]}}`,
	} {
		settings, err := merged(users, Additions{ByCommand: byCommand, Writable: []string{"/board"}})
		if err != nil || !strings.Contains(settings, want) || strings.Contains(settings, `"http"`) == byCommand {
			t.Errorf("by command is %t: %s, %v", byCommand, settings, err)
		}
	}
}

func TestAProxyIsFoundWhereverItIsSet(t *testing.T) {
	for _, c := range []struct {
		file, content string
		want          bool
	}{
		{"settings.json", `{"sandbox":{"enabled":false},"env":{"HTTP_PROXY":""}}`, false},
		{"settings.json", `{"sandbox":`, false},
		{"settings.json", "\uFEFF{\r\n\"sandbox\": {\"enabled\": true}}", true},
		{"remote-settings.json", `{"sandbox":{"enabled":true}}`, true},
		{".claude/settings.json", `{"env":{"RETRIES":3,"https_proxy":"http://proxy"}}`, true},
		{".claude/settings.local.json", `{"sandbox":{"enabled":true}}`, true},
	} {
		dir := t.TempDir()
		if err := errors.Join(os.Mkdir(filepath.Join(dir, ".claude"), 0o700), os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600)); err != nil {
			t.Fatal(err)
		}
		// Those of the machine's own administrator are left out.
		found := slices.DeleteFunc(ReadSwitches(dir, dir), func(s Switches) bool { return !strings.HasPrefix(s.File, dir) })
		if Proxied(nil, found) != c.want {
			t.Errorf("%+v", c)
		}
	}
	if !Proxied([]string{"HTTP_PROXY=http://proxy"}, nil) {
		t.Error("the environment's proxy is missed")
	}
}
