//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestTwoTasksGoFromNewSessionToTheMerge(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, rig.Options{Desktop: &desktop.Options{Size: image.Pt(1366, 768)}})
	d, dir := r.Desktop, projectWithEnv(r)
	node, err := exec.LookPath("node")
	await.Must(t, err)
	server := r.WriteFile("server.js", `require('http').createServer((_, reply) => reply.end(process.argv[2])).listen(process.env.PERCH_PORT)`)
	r.Sh(dir, "git config user.name Pat; git config user.email pat@example.com")
	r.Perch("workspace", "add", dir, "--setup", "mkdir deps; echo VERB=ripen >deps/lib", "--run", node+" "+server+` "$(sh app)"`)

	var tasks []rig.Session
	for _, fruit := range []string{"pears", "plums"} {
		r.API.On("Count the "+fruit, mockapi.Bash("seq 3 >"+fruit), mockapi.Say("The "+fruit+" are counted."))
		openNewSession(r)
		d.Type("Count the " + fruit)
		d.Key("Return")
		s := r.Handle(await.Value(t, "the session in its worktree", func() (rig.Info, bool) {
			list := r.List()
			at := slices.IndexFunc(list, func(info rig.Info) bool { return info.Dir == dir+"-count-the-"+fruit })
			return append(list, rig.Info{})[max(at, 0)], at >= 0
		}))
		s.Await(rig.NeedsPermission)
		allow := awaitButton(t, r, sidebarTitle, primary)
		d.Click(allow)
		s.AwaitText("are counted.")
		d.Move(image.Pt(800, 400))
		d.AwaitFocus(s.Info().Name + " - Perch")
		d.Key("ctrl+shift+x")
		port := s.AwaitInfo("its server's port", func(info rig.Info) bool { return len(info.Ports) == 1 }).Ports[0]
		expectEqual(t, "what its server says", fetch(t, port), fmt.Sprint("Pears ripen on port ", port))
		tasks = append(tasks, s)
	}

	for _, s := range tasks {
		r.Perch("run", s.ID, "--stop")
		r.Perch("commit", s.ID, "-m", "Count")
		r.Perch("land", s.ID)
		r.Perch("archive", s.ID)
	}
	expectEqual(t, "what is on main", r.Sh(dir, "cat pears plums | wc -l"), "6")
	expectEqual(t, "the branches and worktrees left", r.Sh(dir, "git branch --format '%(refname:short)'; git worktree list | wc -l"), "main\n1")
	expectEqual(t, "the sessions left", len(r.List()), 0)
}

func fetch(t *testing.T, port int) string {
	t.Helper()
	response, err := http.Get(fmt.Sprintf("http://localhost:%d/", port))
	await.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	await.Must(t, err)
	return string(body)
}
