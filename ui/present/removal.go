package present

import (
	"fmt"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/internal/tool/git"
)

const (
	dependentsInQuestion = 8
	longestName          = 80
)

// Dependents says what the removal of a workspace would affect.
func Dependents(list []service.Dependent) string {
	var lines []string
	for _, d := range list {
		lines = append(lines, fmt.Sprintf("The %s “%s” %s.", d.Kind, plain.Line(d.Name, longestName), d.Effect))
	}
	return strings.Join(append([]string{"None of its files is touched."}, atMost(lines, dependentsInQuestion)...), "\n")
}

// RemovalQuestion asks whether to remove a worktree.
func RemovalQuestion(offer service.WorktreeDetails) string {
	return "Remove the worktree “" + plain.Line(offer.Branch, longestName) + "”?"
}

// loss is one kind of what exists only in a worktree.
type loss struct {
	noun  string
	names []string
}

func lossesOf(l git.Losses) []loss {
	all := []loss{{"uncommitted file", l.Uncommitted}, {"unpushed commit", l.Unpushed}, {"ignored path", l.Ignored}, {"submodule", l.Submodules}}
	return slices.DeleteFunc(all, func(l loss) bool { return len(l.names) == 0 })
}

// Losses names what exists only in a worktree.
func Losses(l git.Losses) string {
	var lines []string
	for _, kind := range lossesOf(l) {
		lines = append(lines, Plural(len(kind.names), kind.noun)+":")
		for _, name := range atMost(kind.names, namesInWarning) {
			lines = append(lines, "• "+plain.Line(name, longestName))
		}
	}
	if len(l.Unpushed) > 0 {
		lines = append(lines, "Commits on its branch stay there. The rest is lost for good.")
	} else {
		lines = append(lines, "All this is lost for good.")
	}
	return strings.Join(lines, "\n")
}

// OfferNotice offers to remove the first of the worktrees that no session is in any more.
func OfferNotice(offers []service.WorktreeDetails, home string) Notice {
	if len(offers) == 0 {
		return Notice{}
	}
	offer := offers[0]
	n := Notice{Topic: AboutWorktree, Tone: Idle, Title: RemovalQuestion(offer), Button: "Remove", Decline: "Keep", Worktree: offer.ID}
	var counts []string
	for _, kind := range lossesOf(offer.Losses) {
		counts = append(counts, Plural(len(kind.names), kind.noun))
	}
	outcome := "Nothing would be lost."
	if offer.Error != "" {
		outcome, n.Button = "It cannot be checked, so it stays: "+plain.Line(offer.Error, longestCause), ""
	} else if len(counts) > 0 {
		outcome, n.Button = "It holds "+strings.Join(counts, ", ")+".", "Remove…"
	}
	n.Detail = "No session is in " + Folder(offer.Dir, home) + ".\n" + outcome
	if len(offers) > 1 {
		n.Detail += "\n" + Plural(len(offers)-1, "more worktree") + " after this."
	}
	return n
}
