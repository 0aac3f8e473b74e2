//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/rig"
	"perch/internal/feature/github"
)

// validateQueries prints what is wrong with each of a list of queries.
const validateQueries = `import {validate} from '@octokit/graphql-schema'
import {readFileSync} from 'node:fs'
for (const query of JSON.parse(readFileSync(0))) for (const error of validate(query)) console.log(error.message)`

func TestEveryQueryFitsGitHubsPublishedSchema(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, rig.Options{Claude: rig.NoClaude})
	h.push("refs/heads/red", "echo 7 >red.go")
	h.forge.AddPull(fakegithub.Pull{Title: "Red", Branch: "red", Checks: "FAILURE"})
	s := h.NewIn(h.dir, "Round prices", "--worktree", "round", "--exec", "--", "cat")
	h.sh(s.Info().Dir, "git commit -q --allow-empty -m Round")
	h.Perch("pr", "create", s.ID)
	await.Until(t, "its state to be read", func() bool { return strings.Contains(h.Perch("ls", "--json"), `"state": "open"`) })
	for _, command := range []string{"pr ls", "pr show 1", "pr merge 2", "issue new Graft", "issue ls", "issue close 3", "issue reopen 3"} {
		h.run(strings.Fields(command)...)
	}
	queries := append(h.forge.Queries(), labelsQuery(t))
	for name := range strings.Lines(h.sh(filepath.Dir(rig.Tools()), `grep -rhoE '(query|mutation) Perch\w+[ (]' internal/feature/github --exclude '*_test.go'`)) {
		if !slices.ContainsFunc(queries, func(query string) bool { return strings.HasPrefix(query, strings.TrimSuffix(name, "\n")) }) {
			t.Errorf("this test never sends %s", name)
		}
	}

	input, err := json.Marshal(append(queries, "{ viewer { nonsense } }"))
	await.Must(t, err)
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", validateQueries)
	node.Dir, node.Stdin = filepath.Join(rig.Tools(), "github-schema"), bytes.NewReader(input)
	faults, err := node.CombinedOutput()
	if want := "Cannot query field \"nonsense\" on type \"User\".\n"; err != nil || string(faults) != want {
		t.Errorf("only the last should be at fault: %v\n%s", err, faults)
	}
}

// labelsQuery is the one that no command sends.
func labelsQuery(t *testing.T) string {
	var request struct{ Query string }
	client := github.Client{Throttle: &github.Throttle{}, GH: func(_ context.Context, stdin []byte, _ ...string) ([]byte, error) {
		await.Must(t, json.Unmarshal(stdin, &request))
		return nil, errors.New("not sent")
	}}
	_, _ = client.Labels(t.Context()) // only the request matters
	return request.Query
}
