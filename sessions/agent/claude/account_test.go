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
