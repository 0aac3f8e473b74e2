//go:build e2e

// Sandbox runs a command, or else a shell, inside the end-to-end rig: offline, in
// a scratch home, on a throw-away desktop, with perch on the PATH and a pinned
// Claude Code that talks to the mock API. Everything ends when the command does.
//
//	go run -tags e2e ./internal/e2e/sandbox [flags] [COMMAND...]
//
// Claude Code trusts the folders below ~/projects. The mock acts on prompts that
// hold "run it", "ask me", "delegate", "keep talking" or "break".
package main

import (
	"context"
	"flag"
	"net/http"
	"os"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
	"perch/internal/e2e/visit"
)

func main() {
	var screen desktop.Options
	claude := flag.String("claude", string(rig.Current), "the pinned `version` of Claude Code, or none")
	headless := flag.Bool("headless", false, "start no desktop")
	noApp := flag.Bool("no-app", false, "leave starting Perch to the command")
	flag.BoolVar(&screen.NoTray, "no-tray", false, "start no tray host")
	flag.BoolVar(&screen.NoBus, "no-bus", false, "start no session bus")
	flag.IntVar(&screen.Size.X, "width", desktop.Width, "of a monitor")
	flag.IntVar(&screen.Size.Y, "height", desktop.Height, "of a monitor")
	flag.StringVar((*string)(&screen.Compositor), "compositor", "", "gnome, kwin or sway, in place of openbox")
	flag.IntVar(&screen.Scale, "scale", 1, "of the compositor")
	flag.IntVar(&screen.Monitors, "monitors", 1, "of the compositor")
	flag.Parse()

	options := rig.Options{Claude: rig.Claude(*claude), Env: []string{"TERM=" + os.Getenv("TERM")}}
	if !*headless {
		options.Desktop = &screen
	}
	command := flag.Args()
	if len(command) == 0 {
		command = []string{"bash"}
	}
	rig.Main(func() int {
		return visit.Run("sandbox", func(t await.T) {
			r := rig.New(t, options)
			script(r.API)
			if !*noApp {
				r.Launch()
			}
			// env looks the command up on the rig's PATH rather than the caller's.
			cmd := r.Command(context.Background(), "env", command...)
			cmd.Dir = r.Project("orchard")
			cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
			await.Must(t, cmd.Run())
		})
	})
}

func script(api *mockapi.Server) {
	api.On("run it", mockapi.Bash("touch harvest && sleep 5"), mockapi.Say("The harvest is in."))
	api.On("ask me", mockapi.Ask("Which fruit?", "Apples", "Pears"), mockapi.Say("Good choice."))
	api.On("delegate", mockapi.Subagent("run it"), mockapi.Say("It is in hand."))
	api.On("keep talking", mockapi.Say("This goes on until you press Esc.\n").Until(make(chan struct{})))
	api.On("break", mockapi.Fail(http.StatusTooManyRequests, "rate_limit_error", "Too many requests"))
}
