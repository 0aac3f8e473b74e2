package claude

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/launch"
)

// login says where a session's subscription comes from. The zero login has none.
type login struct {
	// Token names the one in the environment, by the start of its hash.
	Token string `json:"token,omitempty"`
	// ConfigFile is read each time, as /login changes the account of every running Claude.
	ConfigFile string `json:"config_file,omitempty"`
}

// Account implements agent.Subscriber.
func (Agent) Account(env launch.Env, dir string) string { return loginOf(env, dir).account() }

func loginOf(env launch.Env, dir string) login {
	users := filepath.Join(Home(env), "settings.json")
	for _, settings := range hookserver.ReadSwitches(Home(env), dir) {
		if settings.File != users && !settings.Managed { // Claude takes no token from a project's
			continue
		}
		for name, value := range settings.Env {
			env = env.With(name + "=" + value)
		}
	}
	isSet := func(name string) bool { return !slices.Contains([]string{"", "0", "false"}, env.Get(name)) }
	if slices.ContainsFunc([]string{"ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"}, isSet) {
		return login{}
	}
	file := filepath.Join(cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), env.Home()), ".claude.json")
	if key := env.Get("ANTHROPIC_API_KEY"); key != "" && readConfig(file).approves(key) {
		return login{}
	}
	if token := env.Get("CLAUDE_CODE_OAUTH_TOKEN"); token != "" {
		return login{Token: fmt.Sprintf("token %.3x", sha256.Sum256([]byte(token)))}
	}
	return login{ConfigFile: file}
}

// account is empty if there is no subscription. One address can have a plan of its own, and a seat in an organisation's.
func (l login) account() string {
	if l.ConfigFile == "" {
		return l.Token
	}
	a := readConfig(l.ConfigFile).OAuthAccount
	if a.OrganizationName == "" || strings.HasPrefix(a.OrganizationName, a.EmailAddress) {
		return plain.Line(a.EmailAddress, 100)
	}
	return plain.Line(a.EmailAddress+" ("+a.OrganizationName+")", 100)
}

// config is the part of .claude.json that says how the user pays.
type config struct {
	OAuthAccount          struct{ EmailAddress, OrganizationName string }
	CustomAPIKeyResponses struct{ Approved []string }
}

func readConfig(file string) (c config) {
	data, _ := persist.ReadFile(file, 32<<20) // a new installation has none
	_ = json.Unmarshal(data, &c)
	return c
}

// approves reports whether the user has told Claude to use a key, which it remembers by its end.
func (c config) approves(key string) bool {
	return slices.ContainsFunc(c.CustomAPIKeyResponses.Approved, func(end string) bool { return strings.HasSuffix(key, end) })
}
