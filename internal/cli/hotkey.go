package cli

import (
	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/service"
)

func (c *commands) hotkey() *cobra.Command {
	return &cobra.Command{
		Use: "hotkey focus|card", Short: "Do what a hotkey does; bind it to keys where the desktop grants Perch none", Args: cobra.ExactArgs(1),
		ValidArgs: []string{string(service.FocusHotkey), string(service.CardHotkey)},
		RunE: func(cmd *cobra.Command, args []string) error {
			return api.PressHotkey.Call(cmd.Context(), c.client, service.HotkeyName(args[0]))
		},
	}
}
