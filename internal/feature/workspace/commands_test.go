package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSuggestionsComeFromTheMostSpecificFile(t *testing.T) {
	const scripts = `{"scripts": {"start": "node .", "dev": "vite", "test": "vitest"}}`
	for name, c := range map[string]struct {
		files map[string]string
		want  Commands
	}{
		"nothing":   {},
		"malformed": {files: map[string]string{"package.json": "{", "conductor.json": `{"scripts": 1}`}},
		"npm":       {map[string]string{"package.json": scripts, "package-lock.json": ""}, Commands{Setup: "npm ci", Run: "npm run dev", Check: "npm run test"}},
		"pnpm":      {map[string]string{"package.json": "\uFEFF{}\r\n", "pnpm-lock.yaml": ""}, Commands{Setup: "pnpm install --frozen-lockfile"}},
		"make": {
			map[string]string{"go.mod": "", "Makefile": "setup := 1\ninstall:\n\tcp x /usr/bin\nrun-all:\ntest: build\n"},
			Commands{Setup: "go mod download", Check: "make test"},
		},
		"conductor": {
			map[string]string{"package.json": scripts, "conductor.json": `{"scripts": {"setup": "cp $CONDUCTOR_ROOT_PATH/.env .", "run": "vite --port $CONDUCTOR_PORT", "archive": "dropdb x"}}`},
			Commands{"cp $PERCH_ROOT/.env .", "vite --port $PERCH_PORT", "npm run test", "dropdb x"},
		},
	} {
		dir := t.TempDir()
		for file, content := range c.files {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := Suggest(dir); got != c.want {
			t.Errorf("%s: got %+v, not %+v", name, got, c.want)
		}
	}
}
