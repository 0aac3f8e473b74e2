//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// devServer listens on a free port, and notes that port in a file that is named by its argument.
const devServer = `const server = require('http').createServer((_, reply) => reply.end('<title>' + process.argv[2] + '</title>'))
server.listen(0, 'localhost', () => require('fs').writeFileSync(process.env.HOME + '/' + process.argv[2] + '.port', '' + server.address().port))`

// awaitServers waits for a session to have the ports of the named dev servers, and no others.
func awaitServers(r *rig.Rig, s rig.Session, names ...string) (ports []int) {
	return s.AwaitInfo(fmt.Sprint("the ports of ", names), func(info rig.Info) bool {
		var want []int
		for _, name := range names {
			noted, _ := os.ReadFile(filepath.Join(r.Home, name+".port")) // until it is there, zero matches nothing
			port, _ := strconv.Atoi(string(noted))
			want = append(want, port)
		}
		slices.Sort(want)
		return slices.Equal(info.Ports, want)
	}).Ports
}

func TestTwoDevServersShowOnTheirOwnTilesAndAClickOpensOne(t *testing.T) {
	t.Parallel()
	b := startBrowsing(t, rig.Options{})
	node, err := exec.LookPath("node")
	await.Must(t, err)
	serve := node + " " + b.WriteFile("server.js", devServer) + " "
	b.Perch("workspace", "add", b.Project("meadow"), "--run", serve+"meadow")
	orchard, meadow := b.Claude("orchard", mayRunAnything()...), b.Exec("meadow", "cat")

	b.Perch("run", meadow.ID)
	b.API.On(harvest, mockapi.BackgroundBash(serve+"orchard"), mockapi.Say(harvested))
	orchard.Submit(harvest)
	orchard.Await(rig.Finished)
	orchardPort := awaitServers(b.Rig, orchard, "orchard")[0]
	awaitServers(b.Rig, meadow, "meadow")

	firstChip := image.Pt(25, 49)
	await.Until(t, "the tile to grow by its chips", func() bool { return awaitTile(t, b.Rig, blue).Dy() > firstChip.Y })
	b.Desktop.Click(awaitTile(t, b.Rig, blue).Min.Add(firstChip))
	b.awaitTabs(orchard, fmt.Sprintf("http://localhost:%d/", orchardPort))

	shell := rig.Info{ID: strings.TrimSpace(b.Perch("shell", meadow.ID))}
	b.Handle(shell).Type(serve + "storybook" + rig.Enter)
	awaitServers(b.Rig, meadow, "meadow", "storybook")

	b.Kill()
	b.Launch()
	awaitServers(b.Rig, meadow, "meadow", "storybook")
	b.Perch("run", meadow.ID, "--stop")
	awaitServers(b.Rig, meadow, "storybook")
	b.Perch("close", meadow.ID)
	if left := b.Handle(shell).Processes(); len(left) > 0 {
		t.Errorf("the shell's processes %v outlived their session", left)
	}
	awaitServers(b.Rig, orchard, "orchard")
}

func TestTheUsersOwnShellNamesItsJobAndComesBackInItsFolder(t *testing.T) {
	inEachShell(t, func(t *testing.T, r *rig.Rig, kind rig.Shell) {
		r.UseShell(kind, "")
		r.Launch()
		parent := r.Exec("orchard", "cat")
		r.WriteFile("projects/orchard/pat's plums/crop", "")
		shell := r.Handle(rig.Info{ID: strings.TrimSpace(r.Perch("shell", parent.ID)), Name: "the shell"})
		shell.Type(`cd "pat's plums"; sleep 600` + rig.Enter)
		shell.AwaitInfo("its job", func(info rig.Info) bool { return info.Command == "sleep 600" })
		shell.Type("\x03")
		shell.AwaitInfo("its prompt", func(info rig.Info) bool { return info.Command == "" })

		r.Quit()
		r.Launch()
		shell.Await(rig.Idle)
		shell.Type(`echo "$FROM_STARTUP in $PWD"` + rig.Enter)
		shell.AwaitText("yes in " + filepath.Join(parent.Dir, "pat's plums"))
		shell.Type("exit" + rig.Enter)
		await.Until(t, "the shell to go", func() bool { return len(r.List()) == 1 })
	})
}
