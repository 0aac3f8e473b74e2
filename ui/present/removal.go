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
	if offer.Error != "" {
		n.Button = ""
	} else if !offer.Losses.None() {
		n.Button = "Remove…"
	}
	n.Detail = "No session is in " + Folder(offer.Dir, home) + ".\n" + RemovalOutcome(offer)
	if len(offers) > 1 {
		n.Detail += "\n" + Plural(len(offers)-1, "more worktree") + " after this."
	}
	return n
}

// RemovalOutcome says in one sentence what the removal of a worktree would lose.
func RemovalOutcome(w service.WorktreeDetails) string {
	var counts []string
	for _, kind := range lossesOf(w.Losses) {
		counts = append(counts, Plural(len(kind.names), kind.noun))
	}
	switch {
	case w.Error != "":
		return "It cannot be checked, so it stays: " + plain.Line(w.Error, longestCause)
	case len(counts) > 0:
		return "It holds " + strings.Join(counts, ", ") + "."
	}
	return "Nothing would be lost."
}
