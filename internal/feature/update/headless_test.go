package update_test

import (
	"bytes"
	"crypto/ed25519"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/feature/update"
	"perch/internal/feature/update/updatetest"
)

func TestAHeadlessBuildComesFromBesidePerchOrFromItsSignedRelease(t *testing.T) {
	const name = "perch-headless_1.2.0_linux_riscv64.tar.gz"
	github, executable := updatetest.Start(t), filepath.Join(t.TempDir(), "perch")
	release := github.Signed("1.2.0", map[string][]byte{"perch": []byte("released")})
	files := release.Files
	files[name] = files[update.ArchiveName("1.2.0")]
	files[update.ChecksumsName] = bytes.Replace(files[update.ChecksumsName], []byte(update.ArchiveName("1.2.0")), []byte(name), 1)
	github.Publish(release)
	get := func(version string) string {
		build, err := update.New(github.Origin, version, executable).Headless(t.Context(), executable, "linux", "riscv64", func(int) {})
		if err != nil {
			return err.Error()
		}
		return string(build)
	}
	expect := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(get("v1.2.0"), "not signed")
	release.Files = maps.Clone(files)
	release.Files[update.SignatureName] = ed25519.Sign(github.Key, files[update.ChecksumsName])
	github.Publish(release)
	expect(get("v1.2.0"), "released")
	expect(get("v1.3.0"), "it has no perch-headless_1.3.0")
	expect(get("dev"), "GOARCH=riscv64 make headless")
	if err := os.WriteFile(executable+"-headless-linux-riscv64", []byte("beside"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(get("v1.2.0"), "beside")
}

func TestALaterReleaseNeverGivesWay(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"v1.10.0", "v1.9.0"}: true, {"v1.9.0", "v1.10.0"}: false, {"v1.9.0", "1.9.0"}: false, {"dev", "dev"}: false, {"1a2b3c", "dev"}: true,
	} {
		if got := update.Supersedes(pair[0], pair[1]); got != want {
			t.Errorf("%s supersedes %s: %t", pair[0], pair[1], got)
		}
	}
}
