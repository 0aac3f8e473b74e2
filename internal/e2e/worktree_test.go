//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestClaudesThatWriteOneFileInTwoWorktreesConflictAndAreChecked(t *testing.T) {
	t.Parallel()
	g := newGitHubRig(t, rig.Options{})
	g.Launch()
	dir := g.workspace("orchard", orchardURL, "--account", "bo", "--check", "test -s trees", "--", "--allowedTools", "Write")
	for checkout, s := range map[string]rig.Session{dir: g.NewIn(dir, "home"), dir + "-graft": g.NewIn(dir, "away", "--worktree", "graft")} {
		g.API.On("count at "+s.Name, mockapi.Use("Write", struct {
			Path    string `json:"file_path"`
			Content string `json:"content"`
		}{filepath.Join(checkout, "trees"), s.Name}), mockapi.Say("Counted."))
		s.AwaitPrompt()
		s.Submit("count at " + s.Name)
	}
	await.Value(t, "both notes", func() (string, bool) {
		listing := g.Perch("ls", "--json")
		return listing, strings.Contains(listing, "Conflicts with home: trees") && strings.Contains(listing, "Conflicts with away: trees") &&
			strings.Count(listing, `"check": "passed"`) == 2
	})
	if patch := g.Perch("diff", "away", "--turn"); !strings.Contains(patch, "+away") {
		t.Errorf("the turn's changes are %q", patch)
	}
}
