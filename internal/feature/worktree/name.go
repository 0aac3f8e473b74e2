package worktree

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"perch/internal/base/plain"
)

const maxBranch = 32

// BranchName names a branch from the first words of a task. Git and any file system take the name.
func BranchName(task string) string {
	var name string
	// The first clause will do, unless it is as short as "Hi" or "fix".
	for _, clause := range regexp.MustCompile(`[.,;:!?](\s|$)|[\n。，、；：！？]`).Split(strings.ToLower(task), -1) {
		if name = plain.Slug(name+" "+clause, maxBranch+1); strings.Count(name, "-") >= 2 || utf8.RuneCountInString(name) >= maxBranch/3 {
			break
		}
	}
	if end := strings.LastIndex(name, "-"); utf8.RuneCountInString(name) > maxBranch && end > 0 {
		name = name[:end]
	}
	if name == "head" { // which is HEAD where file names have no case
		name = ""
	}
	return cmp.Or(plain.Slug(name, maxBranch), "task")
}

// TaskOf writes a BranchName as words again.
func TaskOf(branch string) string {
	first, size := utf8.DecodeRuneInString(branch)
	return strings.ToUpper(string(first)) + strings.ReplaceAll(branch[size:], "-", " ")
}
