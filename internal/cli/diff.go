package cli

import "github.com/spf13/cobra"

func (c *commands) diffCommands() []*cobra.Command { return nil }
