package claude

import (
	"slices"
	"testing"
)

func TestAChosenModeWinsOverAWorkspaceThatSkipsPermissions(t *testing.T) {
	defaults := []string{bypassFlag, "--verbose"}
	for _, mode := range (Agent{}).Modes() {
		want := []string{"--verbose", allowBypassFlag, modeFlag, mode.ID}
		if got := (Agent{}).WithDefaults(defaults, mode.Args); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := (Agent{}).WithDefaults(defaults, nil); !slices.Equal(got, defaults) {
		t.Errorf("with no mode chosen, got %q", got)
	}
}
