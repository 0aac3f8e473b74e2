package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/board"
	"perch/internal/service"
)

func (c *commands) board() *cobra.Command {
	return c.inWorkspace(func(w *inWorkspace) *cobra.Command {
		return group("board", "Set up a workspace's board", w.setFolder(), w.setSource(), w.setLayout())
	})
}

// setLocation changes where the board is, and prints what shown makes of that. With no change it only prints.
func (w *inWorkspace) setLocation(cmd *cobra.Command, change func(*service.BoardMove), shown func(place board.Location, dir string) string) error {
	own, err := service.CallersWorkspace(w.home, w.caller())
	if err != nil {
		return err
	}
	places, err := board.NewStore(w.home).ReadLocations()
	if err != nil {
		return err
	}
	was := service.BoardMove{Workspace: own.ID, Location: places.Of[string(own.ID)]}
	now, placed := was, service.BoardMoved{}
	change(&now)
	if now.Location != was.Location {
		if err = w.ensureApp(cmd.Context()); err == nil {
			placed, err = api.SetBoardLocation.Call(cmd.Context(), w.client, now)
		}
	} else if cmd.Name() == "folder" {
		err = now.Location.In(own.Dir).Check()
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(w.Out, shown(now.Location, own.Dir))
	if old, b := was.Location.In(own.Dir), now.Location.In(own.Dir); old.Dir != b.Dir {
		w.printMove(old.Read(), b.Read(), placed.Moved)
	}
	return nil
}

func (w *inWorkspace) printMove(old, now board.Snapshot, brought int) {
	if brought > 0 {
		fmt.Fprintf(w.Err, "Moved %s from %s.\n", counted(brought, "card"), old.Dir)
	} else if len(old.Cards) > 0 {
		fmt.Fprintf(w.Err, "The cards stay in %s, and are no longer on the board. To move them, go back to that folder, and change it again with --bring.\n", old.Dir)
	}
	if brought > 0 && old.Notes > 0 {
		fmt.Fprintf(w.Err, "Left there: %s with no card fields.\n", counted(old.Notes, "note"))
	}
	if now.Notes > 0 {
		fmt.Fprintf(w.Err, "Not on the board: %s with no card fields. To make one a card, give its front matter the line: status: %s\n",
			counted(now.Notes, "note"), now.Layout.Steps[0].Name)
	}
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (w *inWorkspace) setFolder() *cobra.Command {
	var bring, reset bool
	cmd := &cobra.Command{
		Use: "folder [DIR]", Short: "Print or change the folder that holds the cards", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := filepath.Abs(strings.Join(args, ""))
			if err != nil {
				return err
			}
			if reset && len(args) > 0 {
				return usageErrorf("give a folder or --default, not both")
			}
			return w.setLocation(cmd, func(p *service.BoardMove) {
				p.MoveCards = bring
				if reset {
					p.Location.Folder = ""
				} else if len(args) > 0 {
					p.Location.Folder = dir
				}
			}, func(place board.Location, dir string) string { return place.In(dir).Dir })
		},
	}
	cmd.Flags().BoolVar(&bring, "bring", false, "move the cards and board.json there; without it they stay where they are")
	cmd.Flags().BoolVar(&reset, "default", false, "go back to .perch/tasks in the workspace")
	return cmd
}

func (w *inWorkspace) setSource() *cobra.Command {
	return &cobra.Command{
		Use: "source [cards|github]", Short: "Print or change whether the board shows cards or GitHub issues",
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{string(board.Cards), string(board.GitHub)},
		RunE: func(cmd *cobra.Command, args []string) error {
			return w.setLocation(cmd, func(p *service.BoardMove) {
				if len(args) > 0 {
					p.Location.Source = board.Source(args[0])
				}
			}, func(place board.Location, _ string) string {
				if place.Source == "" {
					return string(board.Cards)
				}
				return string(place.Source)
			})
		},
	}
}

func (w *inWorkspace) setLayout() *cobra.Command {
	var steps, closing, kinds []string
	var working string
	var change board.LayoutChange
	cmd := &cobra.Command{
		Use: "set", Short: "Change the steps and kinds, and move the cards of those that are renamed or removed", Args: cobra.NoArgs,
		Example: "  perch board set --steps backlog,doing,review,done --move todo=backlog\n" +
			"  perch board set --kinds task,bug --move-kind idea=task",
		RunE: func(cmd *cobra.Command, _ []string) error {
			b, err := w.cards()
			if err == nil {
				change.Was, err = b.Layout()
			}
			if err != nil {
				return err
			}
			given := cmd.Flags().Changed
			change.Now = change.Was
			if given("kinds") {
				change.Now.Kinds = kinds
			}
			if !given("steps") {
				steps = change.Was.StepNames()
			}
			for _, name := range append(closing, working) {
				if name != "" && !slices.Contains(steps, name) {
					return usageErrorf("%q is not among the steps %s", name, strings.Join(steps, ", "))
				}
			}
			change.Now.Steps = nil
			for _, name := range steps {
				step := change.Successor(name)
				if given("working") {
					step.Working = name == working
				}
				if given("closing") {
					step.Closing = slices.Contains(closing, name)
				}
				change.Now.Steps = append(change.Now.Steps, step)
			}
			return b.ChangeLayout(change)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&steps, "steps", nil, "the steps, in order")
	flags.StringVar(&working, "working", "", "the `step` that a card is moved to when it is started, or \"\" for none")
	flags.StringSliceVar(&closing, "closing", nil, "the `steps` in which a card is no longer open")
	flags.StringSliceVar(&kinds, "kinds", nil, "the kinds, the usual one first")
	flags.StringToStringVar(&change.Steps, "move", nil, "`OLD=NEW`: where the cards of a renamed or removed step go")
	flags.StringToStringVar(&change.Kinds, "move-kind", nil, "`OLD=NEW`: the same for a kind")
	cmd.MarkFlagsOneRequired("steps", "working", "closing", "kinds", "move", "move-kind")
	return cmd
}
