//go:build e2e

package e2e

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
	"perch/internal/feature/update/updatetest"
)

// module is the top of the clone, from where go test runs this package.
const module = "../.."

// inClone runs one of the commands that a maintainer would, with more variables.
func inClone(t *testing.T, env []string, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = module, append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, output)
	}
}

// makeWith runs a make target on a binary that is built already.
func makeWith(t *testing.T, binary string, args ...string) {
	t.Helper()
	inClone(t, nil, "make", append([]string{"--old-file=build", "PERCH=" + binary}, args...)...)
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	await.Must(t, err)
	return content
}

// releases are two real builds that update from one fake GitHub. Its address
// is linked into them, so the tests that share them must take turns.
type releases struct {
	*updatetest.GitHub
	old, new string // the binaries of 1.0.0 and 1.1.0
	// sound is 1.1.0, as the release workflow packs and signs it.
	sound updatetest.Release
}

func buildReleases(t *testing.T) releases {
	github, dist := updatetest.Start(t), t.TempDir()
	build := func(version string) string {
		binary, origin := filepath.Join(t.TempDir(), "perch"), github.Origin
		inClone(t, nil, "go", "build", "-o", binary, fmt.Sprintf(
			"-ldflags=-s -w -X main.version=%s -X main.api=%s -X main.repository=%s -X main.publicKey=%s",
			version, origin.API, origin.Repository, origin.PublicKey), ".")
		return binary
	}
	r := releases{GitHub: github, old: build("v1.0.0"), new: build("v1.1.0")}
	inClone(t, nil, ".ci/package", r.new, "v1.1.0", dist)
	inClone(t, []string{
		"PERCH_SIGNING_KEY=" + base64.StdEncoding.EncodeToString(github.Key.Seed()), "PERCH_PUBLIC_KEY=" + github.Origin.PublicKey,
	}, "go", "run", "./internal/feature/update/sign", dist)

	r.sound = updatetest.Release{Version: "1.1.0", Files: map[string][]byte{}}
	files, err := os.ReadDir(dist)
	await.Must(t, err)
	for _, file := range files {
		r.sound.Files[file.Name()] = readFile(t, filepath.Join(dist, file.Name()))
	}
	return r
}

// installed is a rig with a perch of its own, put there by make install.
type installed struct {
	*rig.Rig
	t    *testing.T
	path string
}

func install(t *testing.T, binary string, options rig.Options) installed {
	options.Env = append(options.Env, "GITHUB_TOKEN=not-to-be-sent", "GH_TOKEN=not-to-be-sent")
	r := rig.New(t, options)
	prefix := filepath.Join(r.Home, "my apps")
	makeWith(t, binary, "install", "PREFIX="+prefix)
	return installed{r, t, filepath.Join(prefix, "bin", "perch")}
}

// launch starts the app, through a wrapper if there is one, and waits until it answers.
func (i installed) launch(wrapper ...string) procs.PID {
	i.t.Helper()
	args := slices.Concat(wrapper, []string{i.path})
	if i.Desktop == nil {
		args = append(args, "--headless")
	}
	cmd := i.Command(context.Background(), args[0], args[1:]...)
	await.Must(i.t, cmd.Start())
	go func() { _ = cmd.Wait() }()
	await.Until(i.t, "the app to answer", i.answers)
	return procs.PID(cmd.Process.Pid)
}

func (i installed) answers() bool {
	_, err := i.Try("", "ls")
	return err == nil
}

// expect runs the installed perch, which must end with that status and say that.
func (i installed) expect(status int, said string, args ...string) {
	i.t.Helper()
	cmd := i.Command(i.t.Context(), i.path, args...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), said) {
		i.t.Errorf("perch %v ended with %v, and said:\n%swant %d and %q", args, cmd.ProcessState, output, status, said)
	}
}

func (i installed) expectBinary(path, like string) {
	i.t.Helper()
	if sha256.Sum256(readFile(i.t, path)) != sha256.Sum256(readFile(i.t, like)) {
		i.t.Errorf("%s is the wrong build", path)
	}
}

// kept is where version 1.0.0 goes when it is replaced.
func (i installed) kept() string {
	return filepath.Join(filepath.Dir(i.path), ".perch-versions", "1.0.0", "perch")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
