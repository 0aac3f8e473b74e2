package cli

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"perch/internal/cli/doctor"
)

func (c *commands) doctor() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check what Perch needs, and say how to fix what is wrong", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			table := tabwriter.NewWriter(c.Out, 0, 0, 2, ' ', 0)
			for _, f := range doctor.Run(cmd.Context(), c.home) {
				fmt.Fprintf(table, "%s\t%s\t%s\n", f.Severity, f.Topic, f.Text)
				if f.Fix != "" {
					fmt.Fprintf(table, "\t\t%s\n", f.Fix)
				}
				if f.Severity == doctor.Broken {
					err = errors.New("something above needs fixing")
				}
			}
			return errors.Join(table.Flush(), err)
		},
	}
}
