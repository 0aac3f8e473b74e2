// Perch runs many Claude Code sessions at once, and shows which one needs you.
package main

import (
	"os"

	"perch/internal/cli"
	"perch/ui"
	_ "perch/ui/hush"
)

// version is set by the Makefile.
var version = "dev"

func main() {
	program := cli.Program{Version: version, Windows: ui.Run, In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	os.Exit(program.Main(os.Args[1:]))
}
