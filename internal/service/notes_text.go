package service

import (
	"errors"
	"fmt"
	"strings"

	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/sessions"
)

func worktreeNotes(cut worktree.Cut) (list []Note) {
	add := func(kind NoteKind, label, text string, cause error) {
		if cause != nil {
			list = append(list, Note{Kind: kind, Label: label, Text: text + ": " + cause.Error()})
		}
	}
	if errors.Is(cut.Hook, git.ErrHookRunning) {
		list = append(list, Note{Kind: HookRunning, Label: "Git hook unfinished", Text: "Its worktree has all its files, but the post-checkout hook was still running when it started."})
	} else {
		add(HookFailed, "Git hook failed", "Its worktree has all its files, but the post-checkout hook failed", cut.Hook)
	}
	add(SubmodulesEmpty, "Submodules not filled", "To fill its submodules, run git submodule update --init --recursive. Perch did not", cut.Submodules)
	add(KeysNotShared, "git-crypt keys missing", "Copy the repository's git-crypt folder into "+cut.GitDir+" before you commit, as it could not be linked", cut.Keys)
	if cut.Afresh {
		list = append(list, Note{Kind: StartedAfresh, Label: "Branch cut again", Text: "Its branch and last commit are no longer in the repository, so " + cut.Branch + " was made anew."})
	}
	add(StaleBase, "Cut without a fetch", "Its branch may be behind, as the remote could not be fetched", cut.Stale)
	if left := cut.LeftOut; left.Commits > 0 {
		commits := fmt.Sprint(left.Commits, " unpushed commits")
		if left.Commits == 1 {
			commits = "1 unpushed commit"
		}
		list = append(list, Note{
			Kind: UnpushedBase, Label: "Lacks " + commits,
			Text: fmt.Sprintf("It was cut from %s, without %s on %s. To include what is there, use perch new --worktree BRANCH --base %[3]s.", left.Base, commits, left.Branch),
		})
	}
	return list
}

func accountNote(launched, due workspace.Launch) (Note, bool) {
	was, now := launched.Account, due.Account
	changed := Note{Kind: AccountChanged, Label: "Account changed"}
	switch {
	case was == now && launched.Fault == "":
		return Note{}, false
	case was == now:
		return Note{
			Kind: AccountNotAttached, Label: was.Login + " not attached",
			Text: fmt.Sprintf("The account %s is not attached: %s", was, launched.Fault),
		}, true
	case now.IsZero():
		changed.Text = fmt.Sprintf("It was started as %s. Restart it to use your own GitHub set-up.", was)
	case was.IsZero():
		changed.Text = fmt.Sprintf("It was started with your own GitHub set-up. Restart it to act as %s.", now)
	case was.String() == now.String():
		changed.Text = fmt.Sprintf("The commit name, email or SSH key of %s has changed. Restart it to use the new one.", now)
	default:
		changed.Text = fmt.Sprintf("It was started as %s. Restart it to act as %s.", was, now)
	}
	return changed, true
}

func overlapNote(overlap worktree.Overlap, other sessions.Session) Note {
	const named = 3
	files := strings.Join(overlap.Files[:min(len(overlap.Files), named)], ", ")
	if more := len(overlap.Files) - named; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	if overlap.Checkout == "" {
		return Note{
			Kind: SharesFile, Other: other.ID, Label: "Same file as " + other.Name,
			Text: fmt.Sprintf("%s has also edited %s, in another worktree.", other.Name, files),
		}
	}
	text := fmt.Sprintf("%s also edits the checkout %s.", other.Name, overlap.Checkout)
	if files != "" {
		text += " Both have edited " + files + "."
	}
	return Note{Kind: SharesCheckout, Other: other.ID, Label: "Same checkout as " + other.Name, Text: text}
}
