package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// reader runs git in a checkout whose configuration cannot make it start anything.
type reader struct {
	runner
	checkout Checkout
	// scratch, if set, is a folder that holds the index to read in place of the checkout's own.
	scratch string
	// assumed are the files that it takes to be unchanged.
	assumed map[string]bool
}

// read returns a reader, which must be closed.
func (p Program) read(ctx context.Context, c Checkout) (reader, error) {
	r := reader{runner: p.at(c.Root).readOnly(), checkout: c}
	filters, err := r.settings(ctx, `^filter\..*\.(clean|process|required)$`)
	if err != nil || len(filters) == 0 {
		return r, err
	}
	// No switch turns filters off, so each is blanked by name.
	for key := range filters {
		if strings.Contains(key, "=") {
			return r, fmt.Errorf("the setting %q cannot be turned off", key)
		}
		r.runner = r.with("-c", key+"=")
	}
	names, err := r.seeminglyChanged(ctx)
	if err != nil || len(names) == 0 {
		return r, err
	}
	if err = r.assumeUnchanged(ctx, names); err != nil {
		r.close()
	}
	return r, err
}

func (r reader) close() { _ = os.RemoveAll(r.scratch) } // it is in the system's temporary folder

// seeminglyChanged returns the files, such as those of LFS and git-crypt, that differ
// from the index only because their filter did not run.
func (r reader) seeminglyChanged(ctx context.Context) (names []string, err error) {
	out, err := r.run(ctx, "ls-files", "-z", "--modified", "--stage", "--debug", "--", ":(exclude,attr:!filter)")
	if out == "" {
		return nil, err
	}
	entry := regexp.MustCompile(`100(644|755) (\w+) 0\t([^\x00]+)\x00[^\x00]*?mtime: (\d+:\d+)[^\x00]*?size: (\d+)`)
	for _, m := range entry.FindAllStringSubmatch(out, -1) {
		executable, blob, name, modified, size := m[1] == "755", m[2], m[3], m[4], m[5]
		path := filepath.Join(r.dir, name)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 != 0 != executable {
			continue
		}
		// Git goes by whole seconds, and so distrusts a file that is as new as the index.
		sameTime := fmt.Sprintf("%d:%d", info.ModTime().Unix(), info.ModTime().Nanosecond()) == modified
		sameSize, sizeUnknown := fmt.Sprint(uint32(info.Size())) == size, size == "0"
		if sameSize && sameTime || (sameSize || sizeUnknown) && hasPointer(ctx, path, blob) {
			names = append(names, name)
		}
	}
	return names, nil
}

// hasPointer reports whether blob is the id of the pointer that Git LFS would store for a file.
func hasPointer(ctx context.Context, path, blob string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	content := sha256.New()
	size, err := io.Copy(content, file)
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", content.Sum(nil), size)
	object := fmt.Appendf(nil, "blob %d\x00%s", len(pointer), pointer)
	return err == nil && (blob == fmt.Sprintf("%x", sha1.Sum(object)) || blob == fmt.Sprintf("%x", sha256.Sum256(object)))
}

// assumeUnchanged turns r to a copy of the index in which git does not look at the named files.
func (r *reader) assumeUnchanged(ctx context.Context, names []string) error {
	if err := r.copyIndex(); err != nil {
		return err
	}
	r.assumed = map[string]bool{}
	for _, name := range names {
		r.assumed[name] = true
	}
	return r.updateIndex(ctx, names, "--assume-unchanged")
}

// copyIndex turns r to a copy of the index, which it may change.
func (r *reader) copyIndex() (err error) {
	if r.scratch != "" {
		return nil
	}
	r.scratch, err = os.MkdirTemp("", "perch-git-")
	if err != nil {
		return err
	}
	index := filepath.Join(r.scratch, "index")
	// Writing an index would run a hook, and a split one would be written into the repository.
	r.runner = r.withEnv("GIT_INDEX_FILE="+index).with("-c", "core.hooksPath="+r.scratch, "-c", "core.splitIndex=false")
	if err := copyWithTime(filepath.Join(r.checkout.gitDir, "index"), index); !errors.Is(err, fs.ErrNotExist) { // a new repository has none
		return err
	}
	return nil
}

// updateIndex changes the named files in the copy of the index.
func (r reader) updateIndex(ctx context.Context, names []string, options ...string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := r.withInput(strings.Join(names, "\x00")+"\x00").run(ctx, slices.Concat([]string{"update-index"}, options, []string{"-z", "--stdin"})...)
	return err
}

// copyWithTime keeps the time by which git tells which entries of an index it can trust.
func copyWithTime(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	return errors.Join(err, os.WriteFile(to, content, 0o600), os.Chtimes(to, time.Time{}, info.ModTime()))
}

// cryptKeys is the folder, in a checkout's own git folder, where git-crypt keeps the keys that unlocked it.
const cryptKeys = "git-crypt"

// withCryptKeys makes git-crypt use c's keys while a worktree is checked out. It returns their folder, or "" if c has none.
func (r runner) withCryptKeys(ctx context.Context, c Checkout) (_ runner, keys string, err error) {
	for _, gitDir := range []string{c.gitDir, c.Repository()} {
		keys, err = filepath.EvalSymlinks(filepath.Join(gitDir, cryptKeys))
		if err != nil {
			continue
		}
		filters, err := r.settings(ctx, `^filter\.git-crypt.*\.(clean|smudge)$`)
		for key, command := range filters {
			r = r.with("-c", key+`=GIT_DIR="$PERCH_KEYS_GIT_DIR" `+command)
		}
		return r.withEnv("PERCH_KEYS_GIT_DIR=" + gitDir), keys, err
	}
	return r, "", nil
}

// linkCryptKeys makes no copy, so that git-crypt lock leaves no key behind.
func linkCryptKeys(keys, gitDir string) error {
	relative, err := filepath.Rel(gitDir, keys)
	if err != nil {
		return err
	}
	return os.Symlink(relative, filepath.Join(gitDir, cryptKeys))
}
