package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"perch/internal/demo"
	"perch/internal/plain"
	"perch/persist"
)

func (c *commands) demo() *cobra.Command {
	var headless bool
	cmd := &cobra.Command{
		Use: "demo", Short: "Try Perch on invented sessions, with no Claude Code, account or network", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			fmt.Fprintln(c.Out, "This is a demo. Its sessions, cards and pull requests are invented, and it keeps away from your own.")
			return demo.Run(ctx, headless, c.Err, func(home persist.Home) {
				fmt.Fprintf(c.Out, "Commands work on it too:\n  PERCH_HOME=%s perch ls\nQuit it, or press Ctrl+C, and nothing of it is left.\n", plain.ShellWord(home.State))
			})
		},
	}
	cmd.Flags().BoolVar(&headless, "headless", false, "run with no windows")
	return cmd
}
