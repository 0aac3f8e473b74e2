package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// messageFile, in a checkout's git folder, is where hooks read and edit the message of a commit that Land makes.
const messageFile = "PERCH_EDITMSG"

// runCommitHooks runs the hooks that git would before a commit, and returns the message as they leave it. No checkout has
// that commit's files yet, so they run in the branch's, which is at head and has the project's tools.
func (w Work) runCommitHooks(ctx context.Context, head, firstHook, source, message string) (string, error) {
	r, path := w.runner().withEnv("GIT_EDITOR=:"), filepath.Join(w.Checkout.gitDir, messageFile)
	if err := os.WriteFile(path, []byte(strings.TrimSpace(message)+"\n"), 0o600); err != nil {
		return "", err
	}
	defer os.Remove(path)
	for _, hook := range [][]string{{firstHook}, {"prepare-commit-msg", "--", path, source}, {"commit-msg", "--", path}} {
		if err := w.show(ctx, r, append([]string{"hook", "run", "--ignore-missing"}, hook...)...); err != nil {
			return "", fmt.Errorf("nothing was landed, as the %s hook did not succeed: %w", hook[0], err)
		}
	}
	if now, err := r.tree(ctx, w.Program.workPaths()...); err != nil || now.dirty || now.commit != head {
		return "", cmp.Or(err, errors.New("nothing was landed, as the files changed while the hooks ran; commit them first"))
	}
	edited, err := os.ReadFile(path)
	if err == nil && strings.TrimSpace(string(edited)) == "" {
		err = errors.New("nothing was landed, as a hook left the message empty")
	}
	return string(edited), err
}
