//go:build unix

package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSnapsAndFlatpaksGetAProfileThatTheyCanReach(t *testing.T) {
	const snap, flatpak = "/home/u/snap/chromium/common/perch-", "/home/u/.var/app/com.google.Chrome/perch-"
	for _, c := range []struct{ path, script, want string }{
		{"snap/bin/chromium", "", snap},
		{"bin/chromium-browser", "#!/bin/sh\n# moved\nexec /snap/bin/chromium \"$@\"\n", snap},
		{"flatpak/exports/bin/com.google.Chrome", "", flatpak},
		{"bin/chrome", "#!/bin/sh\nexec flatpak run --branch=stable com.google.Chrome \"$@\"\n", flatpak},
		{"bin/chromium", "#!/bin/sh\n# not /snap/bin/chromium\nexec /usr/lib/chromium/chromium\n", "/state/browser"},
	} {
		path := filepath.Join(t.TempDir(), c.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(c.script), 0o700); err != nil {
			t.Fatal(err)
		}
		got := candidatesOf([]Program{{Path: path, sandbox: sandboxOf(path, "/home/u")}, {Path: "/bin/brave"}}, "/state")
		if !strings.HasPrefix(got[0].profile, c.want) || got[1].profile != "/state/browser-brave" {
			t.Errorf("%s: the profiles are %s and %s", c.path, got[0].profile, got[1].profile)
		}
	}
}
