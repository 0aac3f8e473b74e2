package cli

import "github.com/spf13/cobra"

func (c *commands) githubCommands() []*cobra.Command { return nil }
