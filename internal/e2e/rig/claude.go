//go:build e2e

package rig

import (
	"encoding/json"
	"os"
	"path/filepath"

	"perch/internal/e2e/await"
)

// Claude is a version of Claude Code that make e2e installs.
type Claude string

// The Makefile reads the pinned versions from these lines.
const (
	Current Claude = "2.1.358"
	Older   Claude = "2.1.242" // reports no status through the terminal
)

// NoClaude is a machine without Claude Code.
const NoClaude Claude = "none"

// UserSettings is where the user's own Claude settings are, below Home.
const UserSettings = ".claude/settings.json"

const (
	projects = "projects" // the folder below Home that Claude Code trusts
	apiKey   = "made-up-key-for-the-mock-api-0000"
)

// Path returns the path of the pinned program.
func (c Claude) Path() string {
	return filepath.Join(Tools(), "claude-"+string(c), "node_modules", ".bin", "claude")
}

// installClaude sets up a user who is past every first-run dialog and is asked
// before a tool runs.
func (r *Rig) installClaude(claude Claude, apiURL string) {
	r.t.Helper()
	r.Env = append(r.Env, "ANTHROPIC_BASE_URL="+apiURL, "ANTHROPIC_API_KEY="+apiKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1", "DISABLE_AUTOUPDATER=1")
	if claude == NoClaude {
		return
	}
	if _, err := os.Stat(claude.Path()); err != nil {
		r.t.Fatalf("%v: make e2e installs it", err)
	}
	r.Env = append(r.Env, "PERCH_CLAUDE="+claude.Path())

	trusted, err := json.Marshal(r.Project(""))
	await.Must(r.t, err)
	const keyEnd = 20 // how much of a key Claude Code remembers
	r.WriteFile(".claude.json", `{
		"hasCompletedOnboarding": true,
		"hasSeenAutoDefaultNudge": true,
		"customApiKeyResponses": {"approved": ["`+apiKey[len(apiKey)-keyEnd:]+`"]},
		"projects": {`+string(trusted)+`: {"hasTrustDialogAccepted": true}}
	}`)
	r.WriteFile(UserSettings, `{"permissions": {"defaultMode": "default"}}`)
}
