package hookserver

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"

	"perch/internal/base/environ"
	"perch/persist"
)

const maxSettings = 2 << 20

// Switches are the parts of one of Claude's settings files that decide whether hooks run and by what route, and the status line.
type Switches struct {
	// File is where they were read, and Managed says that it is an administrator's.
	File    string `json:"-"`
	Managed bool   `json:"-"`

	DisableAllHooks       *bool
	AllowManagedHooksOnly bool
	AllowedHTTPHookURLs   *[]string
	Sandbox               struct{ Enabled bool }
	StatusLine            struct{ Command string }
	Env                   map[string]string
}

// ParseSwitches finds none in settings that are malformed, which Claude complains of itself.
func ParseSwitches(settings []byte) (s Switches) {
	_ = json.Unmarshal(bytes.TrimPrefix(settings, []byte("\uFEFF")), &s)
	return s
}

// ReadSwitches reads the files that apply to a Claude Code in dir, those that count most last.
func ReadSwitches(claudeHome, dir string) (all []Switches) {
	managed := managedFolder()
	dropIns, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "*.json")) // the pattern is well formed
	own := []string{
		filepath.Join(claudeHome, "settings.json"), filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json"),
	}
	for i, file := range slices.Concat(own, []string{filepath.Join(managed, "managed-settings.json")}, dropIns, []string{filepath.Join(claudeHome, "remote-settings.json")}) {
		data, err := persist.ReadFile(file, maxSettings)
		if err != nil { // nor can Claude read it
			continue
		}
		s := ParseSwitches(data)
		s.File, s.Managed = file, i >= len(own)
		all = append(all, s)
	}
	return all
}

func managedFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

// Proxied reports whether Claude may send http hooks through a proxy. Its sandbox is one, and
// older versions use the environment's even for loopback.
func Proxied(env []string, switches []Switches) bool {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		if environ.Get(env, name) != "" || slices.ContainsFunc(switches, func(s Switches) bool { return s.Env[name] != "" }) {
			return true
		}
	}
	return slices.ContainsFunc(switches, func(s Switches) bool { return s.Sandbox.Enabled })
}
