package service

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/sessions"
)

func worktreeNotes(created worktree.Created) (list []Note) {
	add := func(kind NoteKind, label, text string, cause error) {
		if cause != nil {
			list = append(list, Note{Kind: kind, Label: label, Text: text + ": " + cause.Error()})
		}
	}
	if errors.Is(created.HookErr, git.ErrHookRunning) {
		list = append(list, Note{Kind: HookRunning, Label: "Git hook unfinished", Text: "Its worktree has all its files, but the post-checkout hook was still running when it started."})
	} else {
		add(HookFailed, "Git hook failed", "Its worktree has all its files, but the post-checkout hook failed", created.HookErr)
	}
	add(SubmodulesEmpty, "Submodules not filled", "To fill its submodules, run git submodule update --init --recursive. Perch did not", created.SubmodulesErr)
	add(KeysNotShared, "git-crypt keys missing", "Copy the repository's git-crypt folder into "+created.GitDir+" before you commit, as it could not be linked", created.KeysErr)
	if created.CommitLost {
		list = append(list, Note{Kind: StartedAfresh, Label: "Branch recreated", Text: "Its branch and last commit are no longer in the repository, so " + created.Branch + " was created again."})
	}
	add(StaleBase, "Made without a fetch", "Its branch may be behind, as the remote could not be fetched", created.FetchErr)
	if left := created.LeftOut; left.Commits > 0 {
		commits := fmt.Sprint(left.Commits, " unpushed commits")
		if left.Commits == 1 {
			commits = "1 unpushed commit"
		}
		list = append(list, Note{
			Kind: UnpushedBase, Label: "Lacks " + commits,
			Text: fmt.Sprintf("It was created from %s, without %s on %s. To include what is there, use perch new --worktree BRANCH --base %[3]s.", left.Base, commits, left.Branch),
		})
	}
	return list
}

func notCopiedNote(cause error) Note {
	return Note{Kind: FilesNotCopied, Label: "Files not copied", Text: "Its worktree lacks files that .worktreeinclude names: " + cause.Error()}
}

func setupSkippedNote() Note {
	return Note{
		Kind: SetupSkipped, Label: "Not set up",
		Text: "Its files come from someone else's fork, so Perch copied no ignored files and ran no setup command. Read the changes before you run anything there.",
	}
}

func accountNote(launched, due workspace.Launch) (Note, bool) {
	was, now := launched.Account, due.Account
	changed := Note{Kind: AccountChanged, Label: "Account changed"}
	switch {
	case was == now && launched.Error == "":
		return Note{}, false
	case was == now:
		return Note{
			Kind: AccountNotAttached, Label: was.Login + " not attached",
			Text: fmt.Sprintf("The account %s is not attached: %s", was, launched.Error),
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

func sharedCheckoutNote(root string, other sessions.Session) Note {
	return Note{Kind: SharesCheckout, Other: other.ID, Label: "Same checkout as " + other.Name, Text: fmt.Sprintf("%s also edits the checkout %s.", other.Name, root)}
}

// conflictNote takes a zero session for a conflict with the base.
func conflictNote(c Conflict, other sessions.Session) Note {
	const named, longestName = 3, 20
	files := strings.Join(c.Files[:min(len(c.Files), named)], ", ")
	if more := len(c.Files) - named; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	with := cmp.Or(other.Name, "its base")
	return Note{
		Kind: Conflicts, Other: other.ID, Label: "Conflicts with " + plain.Line(with, longestName) + ": " + files,
		Text: fmt.Sprintf("Its work conflicts with %s in %s.", with, files),
	}
}
