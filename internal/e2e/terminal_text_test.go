//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// Claude Code places each word by its own count of the cells before it, so any other count leaves a gap or loses a letter.
func TestTerminalCountsCellsAsClaudeDoes(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	lines := []string{"น้ำ ทำ ຄຳ x", "हिन्दी नमस्ते स्त्री x", "தமிழ் বাংলা తెలుగు മലയാളം x", "ខ្មែរ မြန်မာ ｶﾞ x", "☝🏽 ⚠\ufe0f 👨\u200d👩\u200d👧 🇩🇪 1\ufe0f\u20e3 x", "שלום עולם x"}
	r.API.On(harvest, mockapi.Say(strings.Join(lines, "\n\n")+"\n\n"+harvested))
	s := r.Claude("orchard")
	s.Submit(harvest)
	s.AwaitText(harvested)
	for _, line := range lines {
		s.AwaitText(line)
	}
}
