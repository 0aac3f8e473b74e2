package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"

	"perch/hookserver"
)

// hooks are those in the file that Perch gave with --settings. Perch's own come last.
type hooks map[hookserver.Name][]struct {
	Hooks []struct {
		URL, Command string
		Args         []string
		Headers      struct{ Authorization string }
	}
}

func readHooks(path string) (hooks, error) {
	var settings struct{ Hooks hooks }
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	return settings.Hooks, err
}

// call returns the hook's reply, which is zero if it had nothing to say.
func (h hooks) call(ctx context.Context, e hookserver.Event) (reply hookserver.Reply, err error) {
	entries := h[e.Name]
	if len(entries) == 0 {
		return reply, errors.New("no hook for " + string(e.Name))
	}
	hook := entries[len(entries)-1].Hooks[0]
	payload := bytes.NewReader(encode(e))
	if hook.Command != "" {
		cmd := exec.CommandContext(ctx, hook.Command, hook.Args...)
		cmd.Stdin = payload
		out, err := cmd.Output()
		if err != nil || len(out) == 0 {
			return reply, err
		}
		return reply, json.Unmarshal(out, &reply)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, payload)
	if err != nil {
		return reply, err
	}
	request.Header.Set("Authorization", hook.Headers.Authorization)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if err = json.NewDecoder(response.Body).Decode(&reply); errors.Is(err, io.EOF) {
		err = nil
	}
	return reply, err
}

func encode[T any](value T) json.RawMessage {
	data, _ := json.Marshal(value) // these are plain structs
	return data
}
