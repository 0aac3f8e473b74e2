package claude

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/launch"
)

// RoleStatusLine is the argument that makes the perch binary run StatusLine.
const RoleStatusLine = "status-line"

// statusLine is what StatusLine needs to know of a launch. Claude tells of plan limits only to its status line, and
// has only one. So Perch's takes the place of the user's, reports the limits, and then has the shell run the user's.
type statusLine struct {
	EndpointFile string `json:"endpoint_file,omitempty"`
	Home         string `json:"home"`
	// Sources are the kinds of settings that Claude loads.
	Sources []string `json:"sources"`
	Login   login    `json:"login"`
}

// newStatusLine returns nil unless there are limits to hear of, since any status line hides some of Claude's own hints.
func newStatusLine(env launch.Env, dir string, args arguments) *statusLine {
	line := &statusLine{Home: Home(env), Sources: []string{"user", "project", "local"}, Login: loginOf(env, dir)}
	if _, err := env.Find("git", ""); runtime.GOOS == "windows" && err != nil {
		return nil // without Git's shell, Claude would give the command to PowerShell
	}
	if line.Login.account() == "" {
		return nil
	}
	if args.has(sourcesFlag) {
		line.Sources = strings.Split(strings.ReplaceAll(args.value(sourcesFlag), " ", ""), ",")
	}
	return line
}

// command returns the script for Claude's shell. The user's own command runs in that same shell, with the same
// input, output and exit status as without Perch. given is the one in their --settings, which outranks any file's.
func (s *statusLine) command(launcher, endpointFile, given string) (string, error) {
	if s == nil {
		return "", nil
	}
	s.EndpointFile = endpointFile
	const input = `printf %s "${perch_input%.}" | ` // the dot keeps a final newline
	config, err := json.Marshal(s)
	users := `"$perch_command"`
	if given != "" {
		users = plain.ShellWord(given)
	}
	report := plain.ShellWord(launcher) + " " + RoleStatusLine + " " + plain.ShellWord(string(config))
	return `perch_input=$(cat; echo .); perch_command=$(` + input + report + `); ` + input + `eval ` + users, err
}

// StatusLine passes the plan limits in a status line's input to the keeper, and prints the user's own status line
// command. That is looked up each time, as Claude follows changes to its settings. It reports no failure.
func StatusLine(config string, in io.Reader, out io.Writer) {
	var s statusLine
	if json.Unmarshal([]byte(config), &s) != nil {
		return
	}
	var input struct {
		Workspace struct {
			Dir string `json:"project_dir"`
		}
		Cost struct {
			APITime float64 `json:"total_api_duration_ms"`
		}
		Windows map[string]hookserver.LimitWindow `json:"rate_limits"`
	}
	_ = json.NewDecoder(in).Decode(&input) // the user's command may make more of it
	fmt.Fprint(out, s.usersCommand(input.Workspace.Dir))
	if len(input.Windows) > 0 {
		s.report(hookserver.Limits{Account: s.Login.account(), Windows: input.Windows, APITime: input.Cost.APITime})
	}
}

func (s *statusLine) report(limits hookserver.Limits) {
	endpoint, found := readEndpoint(s.EndpointFile)
	payload, err := limits.Payload()
	if !found || err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond) // the user's line is waiting
	defer cancel()
	_ = endpoint.Forward(ctx, bytes.NewReader(payload), io.Discard)
}

// usersCommand returns the command of the settings file that counts most. A managed one replaces Perch's own.
func (s *statusLine) usersCommand(dir string) (command string) {
	const local = ".claude/settings.local.json"
	for _, file := range []struct{ source, folder, name string }{
		{"user", s.Home, "settings.json"}, {"project", dir, ".claude/settings.json"}, {"local", dir, local}, {"local", localSettingsRoot(dir), local},
	} {
		if file.folder == "" || !slices.Contains(s.Sources, file.source) {
			continue
		}
		settings, _ := persist.ReadFile(filepath.Join(file.folder, file.name), persist.MaxEditedBytes) // nor could Claude read it
		command = cmp.Or(hookserver.ParseSwitches(settings).StatusLine.Command, command)
	}
	return command
}
