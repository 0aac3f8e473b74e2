package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
)

// group is a command that only holds others. Without Args, a mistyped one would print the help and succeed.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// listing is a command that prints what it fetches as a table, or as a JSON array of what row makes of each.
type listing[Item, Row any] struct {
	fetch   func(context.Context) ([]Item, error)
	row     func(Item) Row
	heading string
	cells   func(Item) []string
	// none is the advice for an empty list.
	none string
}

// calling fetches a list from the app.
func calling[Item any](c *commands, method api.Query[[]Item]) func(context.Context) ([]Item, error) {
	return func(ctx context.Context) ([]Item, error) { return method.Call(ctx, c.client) }
}

func (l listing[Item, Row]) command(c *commands, use, short string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return l.print(cmd.Context(), c, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (l listing[Item, Row]) print(ctx context.Context, c *commands, asJSON bool) error {
	list, err := l.fetch(ctx)
	switch {
	case err != nil:
		return err
	case asJSON:
		rows := make([]Row, len(list))
		for i, item := range list {
			rows[i] = l.row(item)
		}
		return encode(c.Out, rows)
	case len(list) == 0:
		fmt.Fprintln(c.Err, l.none)
		return nil
	}
	return l.printTable(c.Out, list)
}

func (l listing[Item, Row]) printTable(out io.Writer, list []Item) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, l.heading)
	for _, item := range list {
		cells := l.cells(item)
		for i := range cells {
			cells[i] = plain.Line(cells[i], 200)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}
