package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/browser"
	"perch/internal/service"
	"perch/sessions/keeper"
)

// asBrowser turns a lone link into perch open, because a session's $BROWSER is the bare launcher.
func asBrowser(args []string) []string {
	if len(args) == 1 && strings.Contains(args[0], "://") {
		return []string{"open", "--", strings.Trim(args[0], `"`)} // some callers quote it, for Windows' sake
	}
	return args
}

func (c *commands) open() *cobra.Command {
	var session string
	var pin bool
	cmd := &cobra.Command{
		Use: "open URL", Short: "Open a web page in a session's browser window", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			own, agent := os.Getenv("PERCH_SESSION"), keeper.CheckSelf(c.home) != nil
			ref := cmp.Or(session, own)
			switch {
			case args[0] != "" && args[0] == os.Getenv(browser.OpeningVariable):
				return errors.New("this link was meant for your own browser, which led back to Perch; check $BROWSER")
			case ref == "":
				return usageErrorf("outside a session, say whose window with --session")
			case agent && ref != own:
				return service.ErrNotOwn
			}
			return api.OpenPage.Call(cmd.Context(), c.client, service.Page{Session: ref, URL: args[0], Pin: pin, Agent: agent})
		},
	}
	cmd.Flags().StringVar(&session, "session", "", "the `SESSION` whose window it is (default: the calling one)")
	cmd.Flags().BoolVar(&pin, "pin", false, "pin it, in a window of its own")
	return allow(api.OpenPage.Callers(), cmd)
}

func (c *commands) signIn() *cobra.Command {
	return &cobra.Command{
		Use: "sign-in [URL]", Short: "Start Perch's browser profile uncontrolled, for sites that refuse a controlled browser",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return api.SignIn.Call(cmd.Context(), c.client, cmp.Or(args...))
		},
	}
}
