//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"perch/internal/api"
	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
)

// projectWithEnv is a repository whose program does not run without its .env and its dependencies.
func projectWithEnv(r *rig.Rig) string {
	dir := r.Project("orchard")
	r.Sh(dir, `git init -q -b main
		echo '. ./.env; . ./deps/lib; echo "$CROP $VERB on port $PERCH_PORT"' >app
		printf '.env\ndeps/\n' >.gitignore; echo .env >.worktreeinclude; echo CROP=Pears >.env
		git add .; git -c user.name=Pat -c user.email=pat@example.com commit -qm Plant`)
	r.Trust(dir)
	return dir
}

func TestAFailedSetupIsRetriedFromItsTileAndClaudeThenRunsTheProject(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	dir := projectWithEnv(r)
	r.Perch("workspace", "add", dir, "--setup", `mkdir -p deps && cp "$PERCH_ROOT/lib" deps`, "--", "--allowedTools", "Bash")
	r.API.On("Run the app", mockapi.Bash("sh app >out"), mockapi.Say("It runs."))
	id := r.Perch("new", dir, "--new-worktree", "--prompt", "Run the app, please.")
	s := r.Handle(rig.Info{ID: strings.TrimSpace(id)})
	awaitTail(s, rig.Error, "lib")
	expectEqual(t, "the requests to the model before the setup", len(r.API.Requests()), 0)
	expectEqual(t, "its name", s.Info().Name, "Run the app")

	r.Sh(dir, "echo VERB=ripen >lib")
	r.Desktop.Click(awaitButton(t, r, sidebarTitle, primary))
	awaitTail(s, rig.Finished, "It runs.")
	expectEqual(t, "its folder", s.Info().Dir, dir+"-run-the-app")
	if out := r.Sh(s.Info().Dir, "cat out"); !strings.HasPrefix(out, "Pears ripen on port 2") {
		t.Errorf("the project printed %q", out)
	}
}

func TestAWorktreeGetsTheFilesThatClaudesOwnWouldGet(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	dir := projectWithEnv(r)
	r.Sh(dir, `printf '*.local\n*.log\nsecrets/\ncache/\nvendor/\n' >>.gitignore
		printf '*.local\n!skip.local\nsecrets/\ncache/keep\n**/vendor/**/key\nuntracked\n' >>.worktreeinclude
		mkdir -p web only deps/x secrets/deep cache vendor/a
		touch web/page; git add .; git -c user.name=Pat -c user.email=pat@example.com commit -qm More
		touch web/.env web/a.local only/b.local skip.local x.log untracked deps/x/.env secrets/deep/key cache/keep cache/drop vendor/a/key vendor/a/code`)
	ours := r.NewIn(dir, "ours", "--worktree", "ours")
	r.NewIn(dir, "theirs", "--", "--worktree", "theirs").AwaitPrompt()
	const list = "git ls-files --others"
	want := ".env\ncache/keep\nonly/b.local\nsecrets/deep/key\nvendor/a/key\nweb/.env\nweb/a.local"
	expectEqual(t, "Claude's files", r.Sh(dir+"/.claude/worktrees/theirs", list), want)
	expectEqual(t, "Perch's files", r.Sh(ours.Info().Dir, list), want)
}

// withSilentRemote is a repository whose remote answers only once there is a file "answer" beside it.
func withSilentRemote(r *rig.Rig) (dir string, client *api.Client) {
	dir = projectWithEnv(r)
	r.Sh(dir, `git remote add origin .; git config remote.origin.uploadpack "until [ -e '$PWD/../answer' ]; do sleep 0.05; done; git upload-pack"`)
	return dir, api.OnSocket(persist.HomeAt(r.PerchHome()))
}

func TestAStartInTheBackgroundDoesWhatItsPlanSaid(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	dir, client := withSilentRemote(r)
	r.Sh(r.Home, "mkdir -p code/pat/old-orchard/.git code/orchard-notes")
	found, err := api.FindRepositories.Call(t.Context(), client, "ORCH")
	await.Must(t, err)
	expectEqual(t, "the repositories", strings.Join(found, " "), dir+" "+r.Home+"/code/pat/old-orchard")

	r.Perch("workspace", "add", dir, "--setup", "touch ready")
	r.Sh(dir, "git branch count-the-pears")
	there, err := api.New.Call(t.Context(), client, service.Start{Workspace: "orchard", Background: true})
	await.Must(t, err)
	r.Handle(rig.Info{ID: string(there.ID)}).AwaitPrompt()
	plan, err := api.PlanStart.Call(t.Context(), client, service.PlanQuery{Workspace: "orchard", Task: "Count the pears"})
	await.Must(t, err)
	expectEqual(t, "the plan", fmt.Sprintln(plan.Others, plan.Base, plan.Branch, plan.Copies, plan.Setup), fmt.Sprintf("[%s] main count-the-pears-2 [.env] touch ready\n", there.ID))

	r.API.On("Count the pears", mockapi.Say("Three."))
	r.API.On("And the plums", mockapi.Say("Four."))
	started, err := api.New.Call(t.Context(), client, service.Start{Spec: sessions.Spec{Prompt: "Count the pears"}, Workspace: "orchard", NewWorktree: true, Background: true})
	await.Must(t, err)
	s := r.Handle(rig.Info{ID: string(started.ID)})
	r.Perch("send", s.ID, "And the plums")
	r.Sh(dir, "touch ../answer")
	awaitTail(s, rig.Finished, "Four.")
	s.AwaitText("Three.")
	expectEqual(t, "its worktree", r.Sh(s.Info().Dir, "git branch --show-current; ls .env ready"), plan.Branch+"\n.env\nready")
}

// BenchmarkTileOfANewWorktree is the time until the tile is listed and saved, while the remote does not answer.
func BenchmarkTileOfANewWorktree(b *testing.B) {
	dir, client := withSilentRemote(rig.Start(b, headless()))
	for b.Loop() {
		s, err := api.New.Call(b.Context(), client, service.Start{Spec: sessions.Spec{Dir: dir, Prompt: "Count"}, NewWorktree: true, Background: true})
		await.Must(b, err)
		b.StopTimer()
		await.Must(b, api.Close.Call(b.Context(), client, s.ID))
		b.StartTimer()
	}
}
