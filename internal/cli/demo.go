package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/app"
	"perch/internal/base/plain"
	"perch/persist"
)

// Demo is perch demo, which main supplies so that the product does not import it.
type Demo struct {
	// Run runs the demo until ctx ends or the user quits it.
	Run func(ctx context.Context, headless bool, stderr io.Writer, ready func(persist.Home)) error
	// Role returns the part that a program of that name plays in the demo, or nil.
	Role func(name string, start app.Start) func(args []string, in *os.File, out io.Writer) error
}

func (c *commands) demo() *cobra.Command {
	var headless bool
	cmd := &cobra.Command{
		Use: "demo", Short: "Try Perch on invented sessions, with no Claude Code, account or network", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			fmt.Fprintln(c.Out, "This is a demo. Its sessions, cards and pull requests are invented, and it keeps away from your own.")
			return c.Demo.Run(ctx, headless, c.Err, func(home persist.Home) {
				fmt.Fprintf(c.Out, "Commands work on it too:\n  %s perch ls\nQuit it, or press Ctrl+C, and nothing of it is left.\n", setHome(home))
			})
		},
	}
	cmd.Flags().BoolVar(&headless, "headless", false, "run with no windows")
	return cmd
}

// setHome is what goes before a command to point it at a home, in this system's usual shell.
func setHome(home persist.Home) string {
	if runtime.GOOS == "windows" {
		return "$env:PERCH_HOME='" + strings.ReplaceAll(home.State, "'", "''") + "';"
	}
	return "PERCH_HOME=" + plain.ShellWord(home.State)
}
