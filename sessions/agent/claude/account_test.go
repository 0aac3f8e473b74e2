package claude

import (
	"os"
	"path/filepath"
	"testing"

	"perch/sessions/launch"
)

func TestTheAccountIsTheSubscriptionThatClaudeWouldUse(t *testing.T) {
	const personal = `{"oauthAccount": {"emailAddress": "pat@example.com", "organizationName": "pat@example.com's Organization"}, "customApiKeyResponses": {"approved": ["yes"]}}`
	for _, c := range []struct{ config, entry, want string }{
		{"", "A=", ""},
		{personal, "A=", "pat@example.com"},
		{`{"oauthAccount": {"emailAddress": "pat@example.com", "organizationName": "Orchard"}}`, "A=", "pat@example.com (Orchard)"},
		{personal, "ANTHROPIC_API_KEY=key-yes", ""},
		{personal, "ANTHROPIC_API_KEY=key-no", "pat@example.com"},
		{personal, "CLAUDE_CODE_USE_BEDROCK=1", ""},
		{personal, "CLAUDE_CODE_OAUTH_TOKEN=abc", "token ba7816"},
	} {
		home := t.TempDir()
		if err := os.WriteFile(filepath.Join(home, ".claude.json"), []byte(c.config), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := (Agent{}).Account(launch.Env{"HOME=" + home, c.entry}, home); got != c.want {
			t.Errorf("with %s and %s it is %q, want %q", c.config, c.entry, got, c.want)
		}
	}
}

func TestOnlyTheUsersOwnSettingsCanNameAToken(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	for _, c := range []struct{ dir, want string }{{project, ""}, {home, "token ba7816"}} {
		file := filepath.Join(c.dir, ".claude", "settings.json")
		if os.Mkdir(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(`{"env": {"CLAUDE_CODE_OAUTH_TOKEN": "abc"}}`), 0o600) != nil {
			t.Fatal("cannot write", file)
		}
		if got := (Agent{}).Account(launch.Env{"HOME=" + home}, project); got != c.want {
			t.Errorf("with %s it is %q, want %q", file, got, c.want)
		}
	}
}
