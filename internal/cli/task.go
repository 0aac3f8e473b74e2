package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/board"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions/keeper"
)

// inWorkspace finds the workspace that a group of commands acts on.
type inWorkspace struct {
	*commands
	named string
}

func (c *commands) inWorkspace(commands func(*inWorkspace) *cobra.Command) *cobra.Command {
	w := &inWorkspace{commands: c}
	cmd := commands(w)
	cmd.PersistentFlags().StringVar(&w.named, "workspace", "", "the workspace's `name`; by default the calling session's, else this folder's")
	_ = cmd.RegisterFlagCompletionFunc("workspace", c.completeWorkspace)
	return cmd
}

func (w *inWorkspace) caller() service.Caller {
	dir, _ := os.Getwd() // a folder that has gone is in no workspace
	return service.Caller{Workspace: w.named, Session: cmp.Or(os.Getenv("PERCH_PARENT"), os.Getenv("PERCH_SESSION")), Dir: dir, Agent: keeper.CheckSelf(w.home) != nil}
}

func (c *commands) task() *cobra.Command {
	return c.inWorkspace(func(w *inWorkspace) *cobra.Command {
		cmd := group("task", "File, list, move and start the cards of a workspace's board",
			w.newCard(), w.listCards(), w.showCard(), w.listSteps(), w.editCard(),
			w.onCard("move ID STEP", "Put a card in a step", 2, func(b board.Board, id board.ID, rest []string) error {
				return w.printStep(b.Move(id, rest[0]))
			}),
			w.onCard("done ID", "Put a card in the first closing step", 1, func(b board.Board, id board.ID, _ []string) error {
				return w.printStep(b.Finish(id))
			}),
			w.onCard("rm ID", "Delete a card's file", 1, func(b board.Board, id board.ID, _ []string) error { return b.Remove(id) }),
		)
		for _, onFiles := range append(cmd.Commands(), cmd) {
			allow(api.Anyone, onFiles)
		}
		cmd.AddCommand(w.startCard())
		return cmd
	})
}

func (w *inWorkspace) cards() (board.Board, error) { return service.CallersBoard(w.home, w.caller()) }

// warnUnknownKeys names the keys of boards.json and board.json that are ignored.
func (w *inWorkspace) warnUnknownKeys(b board.Board) {
	if _, err := b.Layout(); err != nil {
		return // the command fails with that
	}
	if err := errors.Join(board.NewStore(w.home).UnknownKeys(), b.UnknownKeys()); err != nil {
		fmt.Fprintln(w.Err, err)
	}
}

// explain tells an agent that its sandbox probably refused the write. Given only the
// file system's error, it would try to change permissions.
func (w *inWorkspace) explain(b board.Board, err error) error {
	if !errors.Is(err, syscall.EROFS) && !errors.Is(err, syscall.EPERM) || !w.caller().Agent {
		return err
	}
	return fmt.Errorf("%w\nThe board was not changed: this session cannot write to %s. A sandbox allows only the folder that the board had when the session "+
		"started, and none behind a link. Ask the user to restart the session, or to add the folder to sandbox.filesystem.allowWrite", err, b.Dir)
}

func (w *inWorkspace) onCard(use, short string, args int, run func(b board.Board, id board.ID, rest []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(args), ValidArgsFunction: w.completeCard,
		RunE: func(_ *cobra.Command, args []string) error {
			b, err := w.cards()
			if err != nil {
				return err
			}
			return w.explain(b, run(b, board.ID(args[0]), args[1:]))
		},
	}
}

func (w *inWorkspace) completeCard(cmd *cobra.Command, args []string, _ string) (offers []string, _ cobra.ShellCompDirective) {
	switch b, err := w.cards(); {
	case err != nil:
	case len(args) == 0:
		for _, c := range b.Read().Cards {
			offers = append(offers, cobra.CompletionWithDesc(string(c.ID), c.Title))
		}
	case cmd.Name() == "move":
		layout, _ := b.Layout() // the command itself names the error
		offers = layout.StepNames()
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

func (w *inWorkspace) printStep(c board.Card, err error) error {
	if err == nil {
		fmt.Fprintf(w.Out, "%s is in %s\n", c.ID, c.Step)
	}
	return err
}

// text returns a flag's value or, for "-", standard input.
func (w *inWorkspace) text(value string) (string, error) {
	if value != "-" {
		return value, nil
	}
	data, err := persist.ReadAll(w.In, "the body", board.MaxBytes)
	return string(data), err
}

const bodyUsage = "the card's Markdown `text`, or - for standard input"

func (w *inWorkspace) newCard() *cobra.Command {
	var draft board.Draft
	cmd := &cobra.Command{
		Use: "new TITLE", Short: "File a card and print its id", Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		Example: `  perch task new "Rate limiter counts preflight requests" --kind bug`,
		RunE: func(_ *cobra.Command, args []string) error {
			b, err := w.cards()
			if err != nil {
				return err
			}
			draft.Body, err = w.text(draft.Body)
			if err != nil {
				return err
			}
			if caller := w.caller(); caller.Agent {
				draft.FiledBy = "session " + caller.Session
			}
			draft.Title = args[0]
			c, err := b.Add(draft)
			if err == nil {
				fmt.Fprintln(w.Out, c.ID)
			}
			return w.explain(b, err)
		},
	}
	cmd.Flags().StringVar(&draft.Kind, "kind", "", "one of the board's kinds; by default its first")
	cmd.Flags().StringVar(&draft.Step, "step", "", "one of the board's steps; by default its first")
	cmd.Flags().StringVar(&draft.Body, "body", "", bodyUsage)
	return cmd
}

func (w *inWorkspace) editCard() *cobra.Command {
	var cmd *cobra.Command
	given := func(flag string) *string {
		if !cmd.Flags().Changed(flag) {
			return nil
		}
		return new(cmd.Flag(flag).Value.String())
	}
	cmd = w.onCard("edit ID", "Change a card's title, kind or body", 1, func(b board.Board, id board.ID, _ []string) (err error) {
		edit := board.Edit{Title: given("title"), Kind: given("kind"), Body: given("body")}
		if edit.Body != nil {
			*edit.Body, err = w.text(*edit.Body)
			if err != nil {
				return err
			}
		}
		_, err = b.Edit(id, edit)
		return err
	})
	cmd.Flags().String("title", "", "the card's title")
	cmd.Flags().String("kind", "", "one of the board's kinds")
	cmd.Flags().String("body", "", bodyUsage)
	cmd.MarkFlagsOneRequired("title", "kind", "body")
	return cmd
}

func (w *inWorkspace) showCard() *cobra.Command {
	return w.onCard("show ID", "Print a card", 1, func(b board.Board, id board.ID, _ []string) error {
		c, _, err := b.Find(id)
		if err != nil {
			return err
		}
		if c.Error != "" {
			return c.Err()
		}
		fmt.Fprintf(w.Out, "%s\n%s · %s · %s\n%s\n", c.Title, c.ID, c.Kind, c.Step, plain.Visible(c.Path))
		if c.Warning != "" {
			fmt.Fprintln(w.Err, c.Warning)
		}
		if c.Body != "" {
			fmt.Fprintf(w.Out, "\n%s\n", c.Body)
		}
		return nil
	})
}

type cardRow struct {
	ID    board.ID `json:"id"`
	Title string   `json:"title"`
	Kind  string   `json:"kind"`
	Step  string   `json:"step"`
	Path  string   `json:"path"`
	Error string   `json:"fault,omitempty"`
}

func (w *inWorkspace) listCards() *cobra.Command {
	return listing[board.Card, cardRow]{
		fetch: func(context.Context) ([]board.Card, error) {
			b, err := w.cards()
			if err != nil {
				return nil, err
			}
			s := b.Read()
			w.warnUnknownKeys(b)
			return s.Cards, s.Err()
		},
		row: func(c board.Card) cardRow {
			return cardRow{ID: c.ID, Title: c.Title, Kind: c.Kind, Step: c.Step, Path: c.Path, Error: cmp.Or(c.Error, c.Warning)}
		},
		heading: "ID\tSTEP\tKIND\tTITLE", none: "No cards. File one with perch task new TITLE.",
		cells: func(c board.Card) []string {
			if c.Error != "" {
				return []string{string(c.ID), "damaged", "", c.Title + ": " + c.Error}
			}
			return []string{string(c.ID), c.Step, c.Kind, plain.Join(c.Title, c.Warning)}
		},
	}.command(w.commands, "ls", "List the cards, oldest first")
}

func (w *inWorkspace) listSteps() *cobra.Command {
	return listing[board.Step, board.Step]{
		fetch: func(context.Context) ([]board.Step, error) {
			b, err := w.cards()
			if err != nil {
				return nil, err
			}
			layout, err := b.Layout()
			w.warnUnknownKeys(b)
			return layout.Steps, err
		},
		row: func(s board.Step) board.Step { return s }, heading: "STEP\tROLE",
		cells: func(s board.Step) []string {
			switch {
			case s.Working:
				return []string{s.Name, "working"}
			case s.Closing:
				return []string{s.Name, "closing"}
			}
			return []string{s.Name, "open"}
		},
	}.command(w.commands, "steps", "List the board's steps")
}

func (w *inWorkspace) startCard() *cobra.Command {
	var start service.CardStart
	cmd := &cobra.Command{
		Use: "start ID", Short: "Start a session on a card, or focus the one that it has, and print the session's id",
		Args: cobra.ExactArgs(1), ValidArgsFunction: w.completeCard,
		RunE: func(cmd *cobra.Command, args []string) error {
			own, err := service.CallersWorkspace(w.home, w.caller())
			if err == nil {
				err = w.ensureApp(cmd.Context())
			}
			if err != nil {
				return err
			}
			start.Workspace, start.Card = own.ID, board.ID(args[0])
			s, err := api.StartCard.Call(cmd.Context(), w.client, start)
			if err != nil {
				return err
			}
			return w.started(cmd.Context(), s)
		},
	}
	cmd.Flags().BoolVar(&start.Worktree, "worktree", false, "start in the card's own worktree, made from the default branch")
	return cmd
}
