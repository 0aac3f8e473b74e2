package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"
	"strings"
)

// Beyond these a merge goes unnoticed, and the branch is kept.
const (
	// maxCompared is how many commits are compared on each side.
	maxCompared = "300"
	// maxSinceSquash is how far back from HEAD the squashed part may end.
	maxSinceSquash = "5"
)

// unmerged returns those of the commits, given as hash and subject, whose changes the bases do not
// have. A squash or a rebase gives the same changes new commits. It returns all of them if it cannot tell.
func (r runner) unmerged(ctx context.Context, commits, bases []string) []string {
	fork, err := r.run(ctx, append([]string{"merge-base", "HEAD"}, bases...)...)
	if err != nil {
		return commits
	}
	own, err := r.run(ctx, "rev-list", "--no-merges", "--max-count="+maxCompared, "HEAD", "^"+fork, "--")
	if err != nil {
		return commits
	}
	theirs := r.sameFiles(ctx, own, bases)
	if theirs == "" {
		return commits
	}
	merged := map[changeID]int{}
	for _, id := range r.changeIDs(ctx, theirs) {
		merged[id]++
	}
	done := r.squashed(ctx, fork, merged)
	ids := r.changeIDs(ctx, own)
	for _, commit := range slices.Backward(lines(own)) {
		if id, ok := ids[commit]; ok && merged[id] > 0 {
			merged[id]--
			done = append(done, commit)
		}
	}
	return slices.DeleteFunc(slices.Clone(commits), func(line string) bool {
		short, _, _ := strings.Cut(line, " ")
		return slices.ContainsFunc(done, func(commit string) bool { return strings.HasPrefix(commit, short) })
	})
}

// squashed returns the commits since fork that together make one of the merged
// changes, and marks that change as matched. It returns none if git fails.
func (r runner) squashed(ctx context.Context, fork string, merged map[changeID]int) []string {
	tips, _ := r.run(ctx, "rev-list", "--first-parent", "--max-count="+maxSinceSquash, "HEAD", "^"+fork, "--")
	for _, tip := range lines(tips) {
		if id, ok := r.changeIDs(ctx, tip+" "+fork)[tip]; ok && merged[id] > 0 {
			merged[id]--
			all, _ := r.run(ctx, "rev-list", tip, "^"+fork, "--")
			return lines(all)
		}
	}
	return nil
}

// sameFiles returns the commits that only the bases have, and that change a file which one of own does. It returns none if git fails.
func (r runner) sameFiles(ctx context.Context, own string, bases []string) string {
	files, _ := r.withInput(own+"\n").run(ctx, "diff-tree", "--stdin", "--no-commit-id", "-r", "--name-only", "-z")
	if files == "" {
		return ""
	}
	query := slices.Concat(bases, []string{"^HEAD", "--"}, slices.Compact(slices.Sorted(records(files))))
	theirs, _ := r.with("--literal-pathspecs").withInput(strings.Join(query, "\n")+"\n").
		run(ctx, "rev-list", "--no-merges", "--full-history", "--max-count="+maxCompared, "--stdin")
	return theirs
}

// changeID is the same for the same change wherever in its files it is made. Unlike git's patch id, it heeds white space.
type changeID [sha256.Size]byte

// changeIDs takes a commit on each line, with the parent to compare it with if that is not its own.
// It leaves out those that change nothing, and all of them if git fails.
func (r runner) changeIDs(ctx context.Context, commits string) map[string]changeID {
	patches, _ := r.withInput(commits+"\n").patch(ctx, "diff-tree", "--stdin", "--patch", "--unified=1", "--full-index",
		"--no-renames", "--no-ext-diff", "--no-textconv", "--format=%x00%H")
	ids := map[string]changeID{}
	for patch := range bytes.SplitSeq(append([]byte("\n"), patches...), []byte("\n\x00")) {
		commit, body, _ := bytes.Cut(patch, []byte("\n"))
		var kept, blobs []byte
		for line := range bytes.SplitSeq(body, []byte("\n")) {
			switch {
			case len(line) == 0:
			case bytes.HasPrefix(line, []byte("index ")):
				blobs = line
			case bytes.HasPrefix(line, []byte("@@ ")):
				kept = append(kept, "@@\n"...)
			case bytes.HasPrefix(line, []byte("Binary files ")):
				kept = append(append(kept, blobs...), '\n')
			default:
				kept = append(append(kept, line...), '\n')
			}
		}
		if len(kept) > 0 {
			ids[string(commit)] = sha256.Sum256(kept)
		}
	}
	return ids
}
