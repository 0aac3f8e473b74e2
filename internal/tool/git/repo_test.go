package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// repo is a real repository, beyond the reach of the developer's configuration.
type repo struct {
	t       testing.TB
	dir     string
	program Program
}

func newRepo(t testing.TB) repo {
	path, err := exec.LookPath("git")
	must(t, err)
	r := repo{t: t, dir: t.TempDir(), program: Program{Path: path, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Pat", "GIT_COMMITTER_NAME=Pat", "EMAIL=pat@example.com",
	}}}
	r.git("init", "--initial-branch=main")
	return r
}

// at returns the same user's view of another folder.
func (r repo) at(dir string) repo {
	r.dir = dir
	return r
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command(r.program.Path, args...)
	cmd.Dir, cmd.Env = r.dir, r.program.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repo) write(name, content string) {
	r.t.Helper()
	path := filepath.Join(r.dir, name)
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(r.t, os.WriteFile(path, []byte(content), 0o600))
}

func (r repo) commit(name, content string) {
	r.t.Helper()
	r.write(name, content)
	r.git("add", name)
	r.git("commit", "-m", name)
}

func (r repo) status() (Status, error) {
	r.t.Helper()
	c, ok := Find(r.dir)
	if !ok {
		r.t.Fatalf("%s is in no checkout", r.dir)
	}
	return r.program.Status(r.t.Context(), c)
}

func (r repo) expect(want Status) {
	r.t.Helper()
	got, err := r.status()
	want.Position = got.Position // which has tests of its own
	if got != want || err != nil {
		r.t.Fatalf("got %+v, %v, want %+v", got, err, want)
	}
}

// plant sets key to a command that only leaves a mark.
func (r repo) plant(key string) (expectNoRun func()) {
	mark := filepath.ToSlash(filepath.Join(r.t.TempDir(), "ran"))
	r.git("config", key, "touch '"+mark+"'; false")
	return func() {
		r.t.Helper()
		if _, err := os.Stat(mark); err == nil {
			r.t.Errorf("the command in %s ran", key)
		}
	}
}
