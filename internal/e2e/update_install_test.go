//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

func filesBelow(t *testing.T, dir string) (paths []string) {
	t.Helper()
	await.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestInstalledBinaryRunsWithoutTheClone(t *testing.T) {
	t.Parallel()
	perch := install(t, rig.Binary(), fullDesktop())
	clone, err := filepath.Abs(module)
	await.Must(t, err)
	perch.launch("unshare", "--mount", "sh", "-c", `mount -t tmpfs none "$0" && exec "$1"`, clone)

	perch.Desktop.Window(sidebarTitle)
	perch.Desktop.Tray()
	perch.Exec("shell", "sh", "-c", "perch version; cat").AwaitText("perch ")
	perch.expect(1, "make install", "update")
}

func TestStartAtLoginNamesTheInstalledBinary(t *testing.T) {
	t.Parallel()
	perch := install(t, rig.Binary(), fullDesktop())
	perch.launch()
	perch.Desktop.Tray().Choose("Start at login")
	entries := await.Value(t, "a login item", func() ([]string, bool) {
		entries, _ := filepath.Glob(filepath.Join(perch.Home, ".config", "autostart", "*.desktop"))
		return entries, len(entries) == 1
	})
	if entry := string(readFile(t, entries[0])); !strings.Contains(entry, perch.path) || !strings.Contains(entry, perch.PerchHome()) {
		t.Errorf("the entry is:\n%s", entry)
	}
}

func TestEveryWayOfInstallingGivesTheSameFiles(t *testing.T) {
	t.Parallel()
	want := []string{
		"usr/bin/perch", "usr/share/applications/app.perch.Perch.desktop",
		"usr/share/icons/hicolor/256x256/apps/app.perch.Perch.png",
	}
	dist, byMake, byDeb, byArchive := t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	makeWith(t, rig.Binary(), "install", "PREFIX=/usr", "DESTDIR="+byMake)
	inClone(t, []string{"DIST=" + dist, "DEB=" + byDeb, "DESTDIR=" + byArchive, "PREFIX=/usr"}, "sh", "-ec", `
		.ci/package "$0" 1a2b3c-dirty "$DIST"
		cd "$DIST"
		dpkg-deb --extract *.deb "$DEB"
		tar -xf *.tar.gz
		*/install`, rig.Binary())

	for _, root := range []string{byMake, byDeb, byArchive} {
		if got := filesBelow(t, root); !slices.Equal(got, want) {
			t.Fatalf("%s has %q", root, got)
		}
		if entry := string(readFile(t, filepath.Join(root, want[1]))); !strings.Contains(entry, "\nExec=\"/usr/bin/perch\"\n") {
			t.Errorf("the desktop entry is:\n%s", entry)
		}
	}
	makeWith(t, rig.Binary(), "uninstall", "PREFIX=/usr", "DESTDIR="+byMake)
	if left := filesBelow(t, byMake); len(left) > 0 {
		t.Errorf("uninstall left %q", left)
	}
}
