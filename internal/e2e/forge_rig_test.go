//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/rig"
)

// hostedRig has the workspace orchard, whose account is ada, and whose repository has issues and pull requests.
type hostedRig struct {
	githubRig
	forge *fakegithub.Forge
	dir   string
}

func newHostedRig(t *testing.T, options rig.Options) hostedRig {
	h := hostedRig{githubRig: newGitHubRig(t, options)}
	h.open()
	return h
}

func (h *hostedRig) open() {
	h.forge = h.github.AddForge("example/orchard")
	h.Launch()
	h.dir = h.workspace("orchard", orchardURL, "--account", "ada")
}

func inOrchard(args ...string) []string { return append(args, "--workspace", "orchard") }

// run runs a command on the workspace.
func (h hostedRig) run(args ...string) string {
	h.t.Helper()
	return h.Perch(inOrchard(args...)...)
}

// push commits what a script does on top of main, as someone else, to a ref of the repository. It returns the commit.
func (h hostedRig) push(ref, script string) string {
	h.t.Helper()
	return h.sh(h.Home+"/seed", "git checkout -q --detach main; "+script+"; git add -A; git commit -qm Graft; git push -qf '"+h.remote+"' HEAD:"+ref+"; git rev-parse HEAD")
}

// start runs the start command of a group, and returns its session.
func (h hostedRig) start(group, number string) rig.Info {
	h.t.Helper()
	id := strings.TrimSpace(h.run(group, "start", number))
	list := h.List()
	return list[slices.IndexFunc(list, func(s rig.Info) bool { return s.ID == id })]
}

// hostedItem is a row of perch pr ls --json or perch issue ls --json.
type hostedItem struct {
	Number                                       int
	Title, Author, Checks, Review, Head, Session string
	Draft                                        bool
}

func (h hostedRig) list(args ...string) (items []hostedItem) {
	h.t.Helper()
	await.Must(h.t, json.Unmarshal([]byte(h.run(append(args, "--json")...)), &items))
	return items
}

func expectEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
