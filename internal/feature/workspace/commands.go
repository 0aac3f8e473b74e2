package workspace

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"perch/persist"
)

// maxManifest is the most that is read of a file to suggest commands from.
const maxManifest = 1 << 20

// Commands are the user's own, run by the user's shell in a session's checkout. Any may be empty.
type Commands struct {
	// Setup makes a new worktree ready, before its agent starts.
	Setup string `json:"setup,omitempty"`
	// Run starts the project, such as its development server.
	Run string `json:"run,omitempty"`
	// Check tests it.
	Check string `json:"check,omitempty"`
	// Teardown runs before a worktree is removed.
	Teardown string `json:"teardown,omitempty"`
}

// Suggest guesses a project's commands from the files in dir. It runs nothing. The
// result is a repository's word, and must not run until the user has accepted it.
func Suggest(dir string) Commands {
	var c Commands
	for _, from := range []Commands{fromConductor(dir), fromMakefile(dir), fromPackage(dir), fromLockFiles(dir)} {
		c = Commands{cmp.Or(c.Setup, from.Setup), cmp.Or(c.Run, from.Run), cmp.Or(c.Check, from.Check), cmp.Or(c.Teardown, from.Teardown)}
	}
	return c
}

// readManifest returns nothing for a file that cannot be read, which then suggests nothing.
func readManifest(dir, name string) []byte {
	content, _ := persist.ReadFile(filepath.Join(dir, name), maxManifest)
	text, _ := persist.Text(content)
	return text
}

func has(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

func fromConductor(dir string) Commands {
	var file struct {
		Scripts struct{ Setup, Run, Archive string }
	}
	_ = json.Unmarshal(readManifest(dir, "conductor.json"), &file) // what is malformed suggests nothing
	ours := strings.NewReplacer("CONDUCTOR_ROOT_PATH", "PERCH_ROOT", "CONDUCTOR_PORT", "PERCH_PORT", "CONDUCTOR_WORKSPACE_PATH", "PWD").Replace
	return Commands{Setup: ours(file.Scripts.Setup), Run: ours(file.Scripts.Run), Teardown: ours(file.Scripts.Archive)}
}

// fromMakefile leaves out "install", which in a Makefile installs the project on the machine.
func fromMakefile(dir string) Commands {
	makefile := readManifest(dir, "Makefile")
	first := func(targets ...string) string {
		for _, target := range targets {
			if regexp.MustCompile(`(?m)^` + target + `[ \t]*:([^=]|$)`).Match(makefile) {
				return "make " + target
			}
		}
		return ""
	}
	return Commands{first("setup", "bootstrap", "deps"), first("dev", "run", "serve"), first("check", "test"), first("teardown")}
}

func fromPackage(dir string) Commands {
	var file struct{ Scripts map[string]string }
	if json.Unmarshal(readManifest(dir, "package.json"), &file) != nil {
		return Commands{}
	}
	manager, setup := "npm", "npm install"
	switch {
	case has(dir, "pnpm-lock.yaml"):
		manager, setup = "pnpm", "pnpm install --frozen-lockfile"
	case has(dir, "yarn.lock"):
		manager, setup = "yarn", "yarn install"
	case has(dir, "bun.lock"), has(dir, "bun.lockb"):
		manager, setup = "bun", "bun install"
	case has(dir, "package-lock.json"):
		setup = "npm ci"
	}
	first := func(scripts ...string) string {
		for _, script := range scripts {
			if file.Scripts[script] != "" {
				return manager + " run " + script
			}
		}
		return ""
	}
	return Commands{Setup: setup, Run: first("dev", "start"), Check: first("test", "check")}
}

func fromLockFiles(dir string) Commands {
	switch {
	case has(dir, "uv.lock"):
		return Commands{Setup: "uv sync"}
	case has(dir, "poetry.lock"):
		return Commands{Setup: "poetry install"}
	case has(dir, "Gemfile.lock"):
		return Commands{Setup: "bundle install"}
	case has(dir, "composer.lock"):
		return Commands{Setup: "composer install"}
	case has(dir, "mix.lock"):
		return Commands{Setup: "mix deps.get", Check: "mix test"}
	case has(dir, "Cargo.lock"):
		return Commands{Setup: "cargo fetch", Check: "cargo test"}
	case has(dir, "go.mod"):
		return Commands{Setup: "go mod download", Check: "go test ./..."}
	}
	return Commands{}
}
