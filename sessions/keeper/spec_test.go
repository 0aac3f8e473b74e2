package keeper

import (
	"strings"
	"testing"

	"perch/sessions/agent/agents"
)

func TestASpecKeepsTheKeysOfOlderVersions(t *testing.T) {
	const options = `{"launcher":"/perch","leftover":{"first":"hello"},"paste":true}`
	spec, err := readSpec(strings.NewReader(`{"dir":"/orchard","claude":` + options + `}`))
	if older := spec.fromOlderApp(); err != nil || spec.Kind != "claude" || spec.Dir != "/orchard" || older.Leftover.First != "hello" || !older.Paste {
		t.Fatalf("read %+v, %v", spec, err)
	}
	if data, err := spec.encode(); err != nil || !strings.Contains(string(data), `"claude":`+options) {
		t.Errorf("wrote %s, %v", data, err)
	}
	if spec, err := readSpec(strings.NewReader(`{"args":["cat"]}`)); err != nil || spec.Kind != agents.Exec {
		t.Errorf("a command is read as %+v, %v", spec, err)
	}
}
