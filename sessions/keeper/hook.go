package keeper

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"perch/hookserver"
)

// Hook is the command that Claude runs for SessionStart, and for every hook where http would meet a
// proxy. It reports nothing, because Claude would print every failure into the user's terminal.
func Hook(endpointFile string, in io.Reader, out io.Writer) {
	var endpoint hookserver.Endpoint
	data, err := os.ReadFile(endpointFile)
	if err != nil || json.Unmarshal(data, &endpoint) != nil {
		return
	}
	payload, err := io.ReadAll(in)
	if err != nil {
		return
	}
	ctx := context.Background()
	if e, _ := hookserver.Decode(bytes.NewReader(payload)); e.Name != hookserver.PermissionRequest { // which waits for the user
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
	}
	_ = endpoint.Forward(ctx, bytes.NewReader(payload), out)
}

// claudeSettings returns the content of Claude's --settings file.
func (s Spec) claudeSettings(endpoint hookserver.Endpoint) ([]byte, error) {
	claudeHome := filepath.Dir(s.Claude.SessionFiles)
	switches := append(hookserver.ReadSwitches(claudeHome, s.Dir), hookserver.ParseSwitches(s.Claude.Settings))
	return endpoint.Settings(s.Claude.Settings, hookserver.Additions{
		Forward: []string{s.Claude.Launcher, RoleHook, s.Address.endpoint()}, ByCommand: hookserver.Proxied(s.Env, switches),
		Allowed: s.Claude.Allowed, Writable: s.Claude.Writable,
	})
}
