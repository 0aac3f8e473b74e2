package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

func (c *commands) worktree() *cobra.Command {
	return group("worktree", "List and remove the worktrees that perch new --worktree made",
		c.listWorktrees(), c.removeWorktree(), c.keepWorktree())
}

// listedWorktree is a worktree in `perch worktree ls --json`. Scripts depend on these names.
type listedWorktree struct {
	ID       worktree.ID   `json:"id"`
	Branch   string        `json:"branch"`
	Dir      string        `json:"dir"`
	Source   string        `json:"source"`
	Sessions []sessions.ID `json:"sessions"`
	Offered  bool          `json:"offered"`
	Error    string        `json:"fault"`
	git.Losses
}

// loss is one kind of thing that a removal takes.
type loss struct {
	kind  string
	names *[]string
}

func lossesByKind(l *git.Losses) []loss {
	return []loss{{"uncommitted", &l.Uncommitted}, {"unpushed", &l.Unpushed}, {"ignored", &l.Ignored}, {"submodule", &l.Submodules}}
}

func (c *commands) listWorktrees() *cobra.Command {
	return listing[service.WorktreeDetails, listedWorktree]{
		fetch: calling(c, api.Worktrees), none: "No worktrees. Start a session in one with perch new --worktree BRANCH.",
		row: func(w service.WorktreeDetails) listedWorktree {
			for _, l := range lossesByKind(&w.Losses) {
				*l.names = orEmpty(*l.names)
			}
			return listedWorktree{
				ID: w.ID, Branch: w.Branch, Dir: w.Dir, Source: w.Source, Sessions: w.Sessions, Offered: w.Offered, Error: w.Error, Losses: w.Losses,
			}
		},
		heading: "ID\tBRANCH\tSESSIONS\tFOLDER\tONLY HERE",
		cells: func(w service.WorktreeDetails) []string {
			var counts []string
			for _, l := range lossesByKind(&w.Losses) {
				if n := len(*l.names); n > 0 {
					counts = append(counts, fmt.Sprint(n, " ", l.kind))
				}
			}
			return []string{string(w.ID), w.Branch, fmt.Sprint(len(w.Sessions)), w.Dir, cmp.Or(w.Error, strings.Join(counts, ", "), "nothing")}
		},
	}.command(c, "ls", "List the worktrees, and what exists only in each")
}

// onWorktree sets cmd up as a command whose argument is a worktree's id, branch or folder.
func (c *commands) onWorktree(cmd *cobra.Command, run func(context.Context, service.WorktreeDetails) error) *cobra.Command {
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		offer, err := api.InspectWorktree.Call(cmd.Context(), c.client, args[0])
		if _, missing := os.Stat(args[0]); err != nil && missing == nil && c.machine.Name == "" {
			dir, _ := filepath.Abs(args[0]) // it was just found
			offer, err = api.InspectWorktree.Call(cmd.Context(), c.client, persist.Resolve(dir))
		}
		if err != nil {
			return err
		}
		return run(cmd.Context(), offer)
	}
	return cmd
}

func (c *commands) removeWorktree() *cobra.Command {
	var removal service.Removal
	cmd := c.onWorktree(&cobra.Command{Use: "rm WORKTREE", Short: "Remove a worktree, given its id, branch or folder"},
		func(ctx context.Context, offer service.WorktreeDetails) error {
			if l := offer.Losses; len(offer.Sessions) == 0 && !l.None() && l.Digest != removal.Confirmed {
				return unconfirmed(offer, "perch worktree rm "+string(offer.ID))
			}
			removal.Worktree = offer.ID
			err := api.RemoveWorktree.Call(ctx, c.client, removal)
			if errors.Is(err, service.ErrTeardown) {
				return fmt.Errorf("%w\nTo remove it anyway, add --skip-teardown", err)
			}
			return err
		})
	cmd.Flags().BoolVar(&removal.SkipTeardown, "skip-teardown", false, "do not run the workspace's teardown command")
	cmd.Flags().StringVar(&removal.Confirmed, "confirm", "", "the `code` that came with the list of what would be lost")
	return cmd
}

func unconfirmed(offer service.WorktreeDetails, command string) error {
	var names strings.Builder
	for _, l := range lossesByKind(&offer.Losses) {
		for _, name := range *l.names {
			fmt.Fprintf(&names, "  %-11s  %s\n", l.kind, plain.Visible(name))
		}
	}
	return fmt.Errorf("%s was not removed, as these exist only there:\n%sTo remove it anyway: %s --confirm %s",
		plain.Visible(offer.Dir), &names, command, offer.Losses.Digest)
}

func (c *commands) keepWorktree() *cobra.Command {
	return c.onWorktree(&cobra.Command{Use: "keep WORKTREE", Short: "Decline the offer to remove a worktree"},
		func(ctx context.Context, offer service.WorktreeDetails) error {
			return api.KeepWorktree.Call(ctx, c.client, offer.ID)
		})
}
