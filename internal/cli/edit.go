package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/editor"
	"perch/internal/service"
	"perch/sessions"
)

func (c *commands) edit() *cobra.Command {
	return c.onSession(&cobra.Command{
		Use: "edit SESSION [FILE[:LINE]]", Short: "Open a session's checkout, or a file in it, in your editor", Args: cobra.RangeArgs(1, 2),
	}, func(cmd *cobra.Command, s sessions.Session, rest []string) error {
		at, hasLine := editor.ParseLocation(cmp.Or(rest...))
		if !hasLine {
			at.File = cmp.Or(rest...)
		}
		return api.OpenEditorAt.Call(cmd.Context(), c.client, service.Editing{Session: s.ID, Location: at})
	})
}
