package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
)

func (c *commands) diff() *cobra.Command {
	var branch, turn bool
	var around int
	cmd := c.onSession(&cobra.Command{
		Use: "diff SESSION", Short: "Print a session's uncommitted changes as a patch, untracked files included",
	}, func(cmd *cobra.Command, s sessions.Session, _ []string) error {
		request := service.ChangesQuery{Session: s.ID, Since: git.LastCommit, Context: around}
		if branch {
			request.Since = git.BranchPoint
		}
		if turn {
			request.Since = git.LastPrompt
		}
		changes, err := api.Changes.Call(cmd.Context(), c.client, request)
		if err != nil {
			return err
		}
		if err := c.printPatch(changes.Patch); err != nil {
			return err
		}
		if changes.LeftOut > 0 {
			fmt.Fprintf(c.Err, "Untracked files left out as too large, too many or unreadable: %d\n", changes.LeftOut)
		}
		return nil
	})
	cmd.Flags().BoolVar(&branch, "branch", false, "everything since the branch left the default one, committed or not")
	cmd.Flags().BoolVar(&turn, "turn", false, "what has changed since the last prompt, committed or not")
	cmd.MarkFlagsMutuallyExclusive("branch", "turn")
	cmd.Flags().IntVar(&around, "context", 3, "how many unchanged `lines` go around each change, from 3 up")
	return cmd
}

// printPatch gives a file or a pipe the exact bytes, and spells out control characters on a terminal.
func (c *commands) printPatch(patch []byte) error {
	if out, ok := c.Program.Out.(*os.File); ok && term.IsTerminal(int(out.Fd())) {
		var visible []byte
		for line := range strings.Lines(string(patch)) {
			visible = fmt.Appendln(visible, plain.Visible(strings.TrimSuffix(line, "\n")))
		}
		patch = visible
	}
	_, err := c.Program.Out.Write(patch)
	return err
}
