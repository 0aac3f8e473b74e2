//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
)

func TestAFailedCheckIsAnnouncedOutlastsTheAppAndIsSentWhenAsked(t *testing.T) {
	t.Parallel()
	g := newGitHubRig(t, fullDesktop())
	g.Launch()
	dir := g.workspace("orchard", orchardURL, "--account", "bo", "--check", "echo blight in the trees; exit 3", "--", "--allowedTools", "Write")
	s := g.NewIn(dir, "Count the trees", "--worktree", "graft")
	g.API.On("count them", mockapi.Use("Write", struct {
		Path    string `json:"file_path"`
		Content string `json:"content"`
	}{filepath.Join(dir+"-graft", "trees"), "3"}), mockapi.Say("Counted."))
	g.API.On("blight in the trees", mockapi.Say("Pruned."))
	s.AwaitPrompt()
	s.Submit("count them")
	g.Desktop.AwaitNotice("Check failed · Counted.")

	g.Kill()
	g.Launch()
	await.Until(t, "the result to be back", func() bool { return strings.Contains(g.Perch("ls", "--json"), `"check": "failed"`) })
	if patch := g.Perch("diff", s.Name, "--turn"); !strings.Contains(patch, "+3") {
		t.Errorf("the turn's changes are %q", patch)
	}
	g.Perch("check", s.Name, "--send")
	await.Until(t, "the agent's reply", func() bool { return strings.Contains(g.Perch("screen", s.Name), "Pruned.") })
}
