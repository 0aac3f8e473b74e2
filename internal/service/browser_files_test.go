package service

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestALinkOpensOnlyIfThatRunsNothing(t *testing.T) {
	dir, script := t.TempDir(), "script"
	if runtime.GOOS == "windows" { // where the name makes a program
		script += ".cmd"
	}
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "a b.txt"), nil, 0o600),
		os.WriteFile(filepath.Join(dir, script), nil, 0o700),
		os.WriteFile(filepath.Join(dir, "x.Desktop"), nil, 0o600),
		os.Symlink("x.Desktop", filepath.Join(dir, "innocent.txt")),
	)
	if err != nil {
		t.Fatal(err)
	}
	a := newServices(t, nil, func(string) error { return nil }).Browser
	dir = "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")
	for link, opens := range map[string]bool{
		"https://example.com/?q=a;b": true, "file://" + dir + "/a%20b.txt": true, "file://" + dir: true,
		"file://" + dir + "/" + script: false, "file://" + dir + "/innocent.txt": false, "file://" + dir + "/absent": false,
		"javascript:alert(1)": false, "ssh://example.com": false, "--help": false,
	} {
		if err := a.OpenLink(t.Context(), Link{"s", link}); (err == nil) != opens {
			t.Errorf("%s: %v", link, err)
		}
	}
}

func TestAScriptIsALauncherOnlyWhereOpeningRunsIt(t *testing.T) {
	for _, name := range []string{"migrate.py", "build.SH", "setup.wsf"} {
		if !isLauncher("windows", name) || isLauncher("linux", name) {
			t.Errorf("%s should be refused on Windows, and open on Linux", name)
		}
	}
}
