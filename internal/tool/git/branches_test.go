package git

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

func TestBranchNamesAreCheckedAsGitChecksThem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	parts := []string{"a", "b", "果", "a-b", "/", "/", ".", ".lock", "a@", "{", " ", "\x7f", "^", "[", "]", "\\", "\xff"}
	for range 200 {
		var name strings.Builder
		for range random.IntN(5) {
			name.WriteString(parts[random.IntN(len(parts))])
		}
		theirs := exec.CommandContext(t.Context(), "git", "check-ref-format", local+name.String()).Run()
		if ours := CheckBranchName(name.String()); (ours == nil) != (theirs == nil) {
			t.Errorf("%q: we say %v, and git %v", name.String(), ours, theirs)
		}
	}
}
