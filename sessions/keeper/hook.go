package keeper

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"time"

	"perch/hookserver"
)

// Hook is the command that Claude runs for SessionStart. It reports nothing,
// because Claude would print every failure into the user's terminal.
func Hook(endpointFile string, in io.Reader, out io.Writer) {
	var endpoint hookserver.Endpoint
	data, err := os.ReadFile(endpointFile)
	if err != nil || json.Unmarshal(data, &endpoint) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = endpoint.Forward(ctx, in, out)
}

// claudeSettings returns the content of Claude's --settings file.
func (s Spec) claudeSettings(endpoint hookserver.Endpoint) ([]byte, error) {
	return endpoint.Settings(s.Claude.Settings, []string{s.Claude.Launcher, RoleHook, s.Address.endpoint()}, s.Claude.Allowed)
}
