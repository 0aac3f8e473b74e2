//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// puppet is a session whose hooks the test sends itself. It is for tests and
// benchmarks of what follows a hook, where Claude's own work would be only noise.
type puppet struct {
	rig.Session
	t    testing.TB
	hook hookEndpoint
	pid  procs.PID
}

type hookEndpoint struct{ URL, Secret string }

type hookEvent struct {
	Name         string     `json:"hook_event_name"`
	Conversation string     `json:"session_id"`
	Source       string     `json:"source,omitempty"`
	Tool         string     `json:"tool_name,omitempty"`
	CallID       string     `json:"tool_use_id,omitempty"`
	Delta        string     `json:"delta,omitempty"`
	LastMessage  string     `json:"last_assistant_message,omitempty"`
	Input        *toolInput `json:"tool_input,omitempty"`
}

type toolInput struct {
	Command string `json:"command"`
}

// puppetRig starts an app whose claude only leaves a copy of its settings, and waits.
func puppetRig(t testing.TB, options rig.Options) *rig.Rig {
	t.Helper()
	r := rig.New(t, options)
	usePuppets(r)
	r.Launch()
	return r
}

func usePuppets(r *rig.Rig) {
	r.Env = append(r.Env, "PERCH_CLAUDE="+r.WriteFile("puppet", puppetScript))
}

const puppetScript = `#!/bin/sh
until [ "$1" = --settings ]; do shift || exit; done
cp "$2" settings.part && mv settings.part settings.json && exec sleep infinity
`

// startPuppet returns an idle session of a puppetRig.
func startPuppet(t testing.TB, r *rig.Rig, name string) puppet {
	t.Helper()
	return takeStrings(t, r.New(name))
}

func startPuppets(t testing.TB, r *rig.Rig, count int) []puppet {
	puppets := make([]puppet, count)
	for i := range puppets {
		puppets[i] = startPuppet(t, r, fmt.Sprintf("row-%d", i))
	}
	return puppets
}

// takeStrings returns a session that was just launched, or launched again, as an idle puppet.
func takeStrings(t testing.TB, s rig.Session) puppet {
	t.Helper()
	s.Dir = s.Info().Dir // which may be a worktree
	p, path := puppet{Session: s, t: t}, filepath.Join(s.Dir, "settings.json")
	data := await.Value(t, "the settings of "+s.Name, func() ([]byte, bool) {
		data, err := os.ReadFile(path)
		return data, err == nil
	})
	await.Must(t, os.Remove(path))
	var settings struct {
		Hooks struct {
			SessionStart []struct{ Hooks []struct{ Args []string } }
		}
	}
	await.Must(t, json.Unmarshal(data, &settings))
	// Behind a proxy every hook is a command, as this one always is. Its last argument is a file with the endpoint.
	args := settings.Hooks.SessionStart[0].Hooks[0].Args
	data, err := os.ReadFile(args[len(args)-1])
	await.Must(t, err)
	await.Must(t, json.Unmarshal(data, &p.hook))
	p.send(hookEvent{Name: "SessionStart", Source: "startup"})
	p.pid = p.Await(rig.Idle, rig.Finished).PID
	return p
}

// print writes to the terminal as the program would.
func (p puppet) print(text string) error {
	terminal, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", int(p.pid)), os.O_WRONLY|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	defer terminal.Close()
	_, err = terminal.WriteString(text)
	return err
}

// fullScrollback is a log of more lines than a terminal keeps.
func fullScrollback() string { return logLines(0, 10_100) }

// logLines are numbered on from after. Each is about 100 columns wide, in two colours, and unlike any other.
func logLines(after, count int) string {
	var log strings.Builder
	for n := after + 1; n <= after+count; n++ {
		fmt.Fprintf(&log, "\x1b[3%dm%08d\x1b[m Crate %08x of the harvest weighed %d kg, and went on to the cider press by the north gate.\r\n",
			n%6+1, n, uint32(n)*2654435761, n%89)
	}
	return log.String()
}

// send returns once the hook is answered, or for a request, which the keeper holds, once it is on its way.
func (p puppet) send(event hookEvent) {
	p.t.Helper()
	if event.Name == "PermissionRequest" {
		go func() { _ = p.post(event) }() // the state that follows shows whether it arrived
		return
	}
	await.Must(p.t, p.post(event))
}

func (p puppet) post(event hookEvent) error {
	event.Conversation = "conversation-of-" + p.ID
	body, err := json.Marshal(event)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, p.hook.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+p.hook.Secret)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the %s hook was answered %s", event.Name, response.Status)
	}
	return nil
}

// work starts a turn, or carries on with one that was waiting.
func (p puppet) work() {
	p.t.Helper()
	p.send(hookEvent{Name: "UserPromptSubmit"})
	p.send(hookEvent{Name: "PostToolBatch"})
	p.Await(rig.Working)
}

// ask starts a turn that waits for permission to run command.
func (p puppet) ask(command string) {
	p.t.Helper()
	p.work()
	p.send(hookEvent{Name: "PermissionRequest", Tool: "Bash", Input: &toolInput{command}})
	p.Await(rig.NeedsPermission)
}
