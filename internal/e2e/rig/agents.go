//go:build e2e

package rig

import (
	"fmt"
	"os"
	"path/filepath"

	"perch/internal/e2e/await"
)

// The Makefile reads the pinned versions from these lines.
const (
	codexVersion    = "0.177.4"
	openCodeVersion = "1.19.5"
)

// Where the user's own settings for each agent are, below Home.
const (
	CodexSettings    = ".codex/config.toml"
	OpenCodeSettings = ".config/opencode/opencode.json"
)

// pinned has Perch use a program that make e2e installs, and returns its path.
func (r *Rig) pinned(variable, name, version string) string {
	r.t.Helper()
	path := filepath.Join(Tools(), name+"-"+version, "node_modules", ".bin", name)
	if _, err := os.Stat(path); err != nil {
		r.t.Fatalf("%v: make e2e installs it", err)
	}
	r.Setenv(variable + "=" + path)
	return path
}

// InstallCodex sets up a user who trusts these projects and is asked before a command runs. It returns the program's path.
func (r *Rig) InstallCodex(trusted ...string) string {
	r.t.Helper()
	// Codex does without its helpers in a home below the temporary folder.
	temporary := filepath.Join(filepath.Dir(r.Home), "tmp")
	await.Must(r.t, os.MkdirAll(temporary, 0o700))
	r.Setenv("TMPDIR=" + temporary)
	r.Setenv("MOCK_API_KEY=" + apiKey)
	settings := fmt.Sprintf(`model = "mock-model"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false

[model_providers.mock]
name = "Mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`, r.apiURL)
	for _, name := range trusted {
		settings += fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", r.Project(name))
	}
	r.WriteFile(CodexSettings, settings)
	return r.pinned("PERCH_CODEX", "codex", codexVersion)
}

// InstallOpenCode sets up a user who is asked before a command runs or a file changes. It returns the program's path.
func (r *Rig) InstallOpenCode() string {
	r.t.Helper()
	r.Setenv("OPENCODE_DISABLE_MODELS_FETCH=1")
	r.WriteFile(OpenCodeSettings, fmt.Sprintf(`{
		"$schema": "https://opencode.ai/config.json",
		"model": "mock/mock-model", "autoupdate": false, "permission": {"bash": "ask", "edit": "ask"},
		"provider": {"mock": {
			"npm": "@ai-sdk/anthropic", "options": {"baseURL": "%s/v1", "apiKey": %q},
			"models": {"mock-model": {"limit": {"context": 200000, "output": 8000}}}
		}}
	}`, r.apiURL, apiKey))
	// With these two, it does not try to install its package for plugins at each start.
	r.WriteFile(".config/opencode/node_modules/none", "")
	r.WriteFile(".config/opencode/package-lock.json", `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`)
	return r.pinned("PERCH_OPENCODE", "opencode", openCodeVersion)
}
