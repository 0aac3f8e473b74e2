// Perch runs many Claude Code sessions at once, and shows which one needs you.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"perch/internal/cli"
	"perch/internal/demo"
	"perch/internal/feature/update"
	"perch/ui/entry"
)

// These are set by the Makefile. A build without the last two does not update itself.
var (
	version    = "dev"
	api        = "https://api.github.com"
	repository string
	publicKey  string
)

func main() {
	cobra.MousetrapHelpText = "" // or on Windows it refuses to start from Explorer, and so at login
	program := cli.Program{
		Version: version, Origin: update.Origin{API: api, Repository: repository, PublicKey: publicKey},
		Windows: entry.Windows(), Demo: cli.Demo{Run: demo.Run, Role: demo.Role},
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
	}
	os.Exit(program.Main(os.Args[1:]))
}
