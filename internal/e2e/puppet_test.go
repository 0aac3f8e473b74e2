//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

// puppet is a session whose hooks the test sends itself. It is for tests and
// benchmarks of what follows a hook, where Claude's own work would be only noise.
type puppet struct {
	rig.Session
	t    testing.TB
	hook httpHook
}

type httpHook struct {
	URL     string
	Headers struct{ Authorization string }
}

type hookEvent struct {
	Name         string     `json:"hook_event_name"`
	Conversation string     `json:"session_id"`
	Source       string     `json:"source,omitempty"`
	Tool         string     `json:"tool_name,omitempty"`
	Input        *toolInput `json:"tool_input,omitempty"`
}

type toolInput struct {
	Command string `json:"command"`
}

// puppetRig starts an app whose claude only leaves a copy of its settings, and waits.
func puppetRig(t testing.TB, options rig.Options) *rig.Rig {
	t.Helper()
	r := rig.New(t, options)
	r.Env = append(r.Env, "PERCH_CLAUDE="+r.WriteFile("puppet", `#!/bin/sh
until [ "$1" = --settings ]; do shift || exit; done
cp "$2" settings.part && mv settings.part settings.json && exec sleep infinity
`))
	r.Launch()
	return r
}

// startPuppet returns an idle session of a puppetRig.
func startPuppet(t testing.TB, r *rig.Rig, name string) puppet {
	t.Helper()
	p := puppet{Session: r.New(name), t: t}
	data := await.Value(t, "the settings of "+name, func() ([]byte, bool) {
		data, err := os.ReadFile(filepath.Join(p.Dir, "settings.json"))
		return data, err == nil
	})
	var settings struct {
		Hooks struct{ Stop []struct{ Hooks []httpHook } }
	}
	await.Must(t, json.Unmarshal(data, &settings))
	p.hook = settings.Hooks.Stop[0].Hooks[0]
	p.send(hookEvent{Name: "SessionStart", Source: "startup"})
	p.Await(rig.Idle)
	return p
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
	request.Header.Set("Authorization", p.hook.Headers.Authorization)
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
