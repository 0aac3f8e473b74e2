package permission

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"perch/internal/base/plain"
)

// maxFile is the largest file in which an edit is shown.
const maxFile = 2 << 20

// editPatch returns an Edit as a diff of the file on disk, or nothing if its place there is not certain.
func editPatch(path, old, replacement string, everywhere bool) string {
	before, err := readText(path)
	before = strings.ReplaceAll(before, "\r\n", "\n") // as Claude reads it; the file keeps its endings
	if n := strings.Count(before, old); err != nil || old == "" || n == 0 || n > 1 && !everywhere {
		return ""
	}
	if replacement == "" && !strings.HasSuffix(old, "\n") && strings.Contains(before, old+"\n") {
		old += "\n" // Claude deletes the line break too
	}
	return patch(path, before, strings.ReplaceAll(before, old, replacement))
}

// writePatch returns a Write as a diff of the file on disk, or nothing if that cannot be read.
func writePatch(path, content string) string {
	before, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return patch(path, before, content)
}

// readText keeps away from what could block, and from another computer's share, to which Windows would sign in.
func readText(path string) (string, error) {
	if !filepath.IsAbs(path) || strings.HasPrefix(filepath.ToSlash(path), "//") {
		return "", fs.ErrInvalid
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return "", fs.ErrInvalid
	}
	text, err := os.ReadFile(path)
	if !utf8.Valid(text) {
		return "", fs.ErrInvalid
	}
	return string(text), err
}

func patch(path, before, after string) string {
	_, hunks, changed := strings.Cut(string(diff.Diff("", []byte(before), "", []byte(after))), "\n@@")
	if !changed {
		return ""
	}
	name := plain.Visible(filepath.Base(path))
	return fmt.Sprintf("diff --git %[1]q %[2]q\n--- %[1]q\n+++ %[2]q\n@@%[3]s", "a/"+name, "b/"+name, hunks)
}
