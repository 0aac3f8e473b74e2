package git

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAFilteredFileAsNewAsTheIndexIsCleanUntilEdited(t *testing.T) {
	r := newRepo(t)
	r.git("config", "filter.own.clean", "tr a-z A-Z")
	r.git("config", "core.splitIndex", "true")
	r.commit(".gitattributes", "secret filter=own\n")
	r.commit("secret", "one\n")
	file, index := filepath.Join(r.dir, "secret"), filepath.Join(r.dir, ".git", "index")
	info, err := os.Stat(file)
	must(t, err)
	must(t, os.Chtimes(index, time.Time{}, info.ModTime()))
	defer r.plant("filter.own.clean")()
	must(t, os.WriteFile(filepath.Join(r.dir, ".git", "hooks", "post-index-change"), []byte("#!/bin/sh\ntouch .git/ran"), 0o700))
	listing := func() []string {
		names, _ := filepath.Glob(filepath.Join(r.dir, ".git", "*"))
		return append(names, string(readSmall(index, 1<<20)))
	}
	before := listing()
	r.expect(Status{Branch: "main"})
	r.expectChanged(LastCommit)
	if after := listing(); !slices.Equal(before, after) {
		t.Errorf("the repository changed: %q", after)
	}
	r.write("secret", "two\n")
	must(t, os.Chtimes(file, time.Time{}, info.ModTime().Add(time.Millisecond)))
	r.expectChanged(LastCommit, "secret")
}

func TestATouchedLargeFileIsComparedWithItsPointer(t *testing.T) {
	r := newRepo(t)
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize 4\n", sha256.Sum256([]byte("one\n")))
	r.git("config", "filter.lfs.clean", "cat >/dev/null; printf '"+pointer+"'")
	r.commit(".gitattributes", "*.bin filter=lfs\n")
	r.commit("a b.bin", "one\n")
	defer r.plant("filter.lfs.clean")()
	touch := func() { must(t, os.Chtimes(filepath.Join(r.dir, "a b.bin"), time.Time{}, time.Unix(1e9, 0))) }
	touch()
	r.expect(Status{Branch: "main"})
	r.write("a b.bin", "two\n")
	touch()
	r.expectChanged(LastCommit, "a b.bin")
}
