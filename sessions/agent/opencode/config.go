package opencode

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"perch/persist"
	"perch/sessions/agent"
)

//go:embed plugin.js
var plugin []byte

// configVariable names one more file of settings for OpenCode's terminal, whose plugins join those of the others.
const configVariable = "OPENCODE_TUI_CONFIG"

// pluginOptions are what the plugin is started with. Model and Agent are for a conversation that has had no prompt.
type pluginOptions struct {
	Socket  string `json:"socket"`
	Model   string `json:"model,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Resumes bool   `json:"resumes,omitempty"`
}

// config returns settings that load the plugin. They stand in for any that the user's own configVariable names, and so include those.
func config(start agent.Start) ([]byte, error) {
	settings, plugins, err := usersConfig(start.Env.Get(configVariable), start.Dir)
	if err != nil {
		return nil, err
	}
	args := parse(start.Args[1:])
	script := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(start.ScriptFile), "/")}
	entry, err := json.Marshal([]any{script.String(), pluginOptions{start.Socket, args.Value("--model"), args.Value("--agent"), args.Has("--session", "--continue")}})
	if err != nil {
		return nil, err
	}
	settings["plugin"], err = json.Marshal(append(plugins, entry))
	if err != nil {
		return nil, err
	}
	return json.Marshal(settings)
}

// usersConfig reads the file at path, if there is one, and makes the paths of its plugins good from any folder.
func usersConfig(path, dir string) (settings map[string]json.RawMessage, plugins []json.RawMessage, err error) {
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	data, err := persist.ReadFile(path, persist.MaxEditedBytes)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		data, err = []byte("{}"), nil
	}
	if err == nil {
		data, err = hujson.Standardize(data)
	}
	var listed struct {
		Plugin []json.RawMessage `json:"plugin"`
	}
	if err := cmp.Or(err, json.Unmarshal(data, &settings), json.Unmarshal(data, &listed)); err != nil {
		return nil, nil, err
	}
	if settings == nil {
		return nil, nil, errors.New("it is not an object")
	}
	for _, entry := range listed.Plugin {
		plugins = append(plugins, located(entry, filepath.Dir(path)))
	}
	return settings, plugins, nil
}

// located takes an entry that is a plugin's name or path, or a list of that and its options.
func located(entry json.RawMessage, dir string) json.RawMessage {
	var (
		name string
		list []json.RawMessage
	)
	switch {
	case json.Unmarshal(entry, &list) == nil && len(list) > 0:
		list[0] = located(list[0], dir)
		entry, _ = json.Marshal(list) // it has just been decoded
	case json.Unmarshal(entry, &name) == nil && strings.HasPrefix(name, "."):
		entry, _ = json.Marshal(filepath.Join(dir, name))
	}
	return entry
}
