//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/rig"
)

// feature is a row of the table. It lacks a way where it has none, or where the other does the same work.
type feature struct {
	name            string
	command, window step
}

// BenchmarkFeatures prints the table of features in docs/performance.md.
func BenchmarkFeatures(b *testing.B) {
	timeFeatures(b, func(b *testing.B, scale int) (*world, []feature) {
		w := newWorld(b, scale)
		return w, slices.Concat(w.sessionFeatures(), w.placeFeatures(), w.appFeatures())
	})
}

// timeFeatures prints a table of features at the usual size, and at ten times that.
func timeFeatures(b *testing.B, build func(b *testing.B, scale int) (*world, []feature)) {
	const repeats = 3
	var rows []string
	results := map[string]*[4]timings{}
	for column, scale := range []int{1, 10} {
		b.Run(fmt.Sprint("x", scale), func(b *testing.B) {
			w, features := build(b, scale)
			for _, f := range features {
				if results[f.name] == nil {
					rows, results[f.name] = append(rows, f.name), new([4]timings)
				}
				for i, way := range []string{"command", "window"} {
					if s := []step{f.command, f.window}[i]; s.act != nil && !b.Failed() {
						b.Run(f.name+"/"+way, func(b *testing.B) { results[f.name][2*i+column] = w.time(b, s, repeats) })
					}
				}
			}
		})
	}
	fmt.Print("\n| Feature | Command | ×10 | Window | ×10 |\n|---|--:|--:|--:|--:|\n")
	for _, name := range rows {
		row := results[name]
		fmt.Printf("| %s | %s | %s | %s | %s |\n", name, row[0], row[1], row[2], row[3])
	}
	fmt.Println()
}

// time also reports the app's processor time, which a busy machine upsets less.
func (w *world) time(b *testing.B, s step, repeats int) (ts timings) {
	if s.done == nil {
		s.done = atOnce
	}
	if s.once {
		repeats = 1
	}
	var cpu timings
	for range repeats {
		inTurn(s.before)()
		outOfStep()
		app := w.App()
		used := app.CPU()
		ts.measure(b, s.act, s.done)
		if w.App() != app {
			used = 0
		}
		cpu = append(cpu, max(w.App().CPU()-used, 0))
		inTurn(s.after, w.closeWindows)()
	}
	finishOnce(b)
	ts.report(b)
	b.ReportMetric(cpu.percentile(50), "app-cpu-ms")
	return ts
}

const paletteTitle = "Perch palette"

func (w *world) sessionFeatures() []feature {
	key, d := w.hand.key, w.Desktop
	hook := func(name string) func() { return func() { w.subject.send(hookEvent{Name: name}) } }
	return []feature{
		{name: "List the sessions", command: step{act: w.command("ls", "--json")}},
		{name: "A hook, to its new state",
			command: step{before: func() { w.subject.work() }, act: inTurn(hook("Stop"), w.onSubject("wait", "--state", "finished"))},
			window:  step{before: w.chooseSubject, act: hook("UserPromptSubmit"), done: w.tileIs(green)}},
		{name: "Show a request", command: step{before: w.askSubject, act: w.onSubject("show"), after: w.onSubject("deny")}},
		{name: "Allow",
			command: step{before: w.askSubject, act: w.onSubject("allow")},
			window:  step{before: w.markAllow, act: key("Return"), done: w.noTileIs(amber)}},
		{name: "Open a terminal", command: w.terminalShows(w.onSubject("focus")), window: w.terminalShows(key("Return"))},
		{name: "Print or search the scrollback",
			command: step{act: w.onSubject("screen", "--scrollback")},
			window: w.redraws(100, inTurn(
				func() { openTerminal(w.b, w.Rig, w.subject.Session, magenta) }, w.press("ctrl+shift+f"), w.write("Cr")), key("a"))},
		{name: "Send a prompt, to its Enter", command: w.hears(1, nil, w.command("send", w.listeners[0], harvest))},
		{name: "Reply on a tile, to its paste", window: step{
			before: inTurn(w.chooseNewSubject, w.drawInputBox, w.press("ctrl+shift+r"), w.write(harvest), func() { time.Sleep(steady) }),
			act:    key("Return"), done: func() bool { return w.subject.Shows(harvest) }}},
		{name: "Rename",
			command: step{before: w.replaceSubject, act: w.onSubject("rename", "Pears")},
			window: step{before: inTurn(w.chooseNewSubject, w.press("F2"), w.write("Quinces")), act: key("Return"),
				done: func() bool { return strings.Contains(w.Perch("ls"), "Quinces") }}},
		{name: "Sleep",
			command: step{before: w.replaceSubject, act: w.onSubject("sleep")},
			window: step{before: inTurn(w.chooseNewSubject, w.press("Menu"), w.focusOn(menuTitle), w.press("End", "Up", "Up", "Up")),
				act: key("Return"), done: func() bool { return w.subject.Info().State == rig.Asleep }}},
		{name: "Restart", command: step{act: w.onSubject("restart")}},
		{name: "Mark unread", command: step{before: w.replaceSubject, act: w.onSubject("unread")}},
		{name: "Open a shell",
			command: step{before: w.replaceSubject, act: w.onSubject("shell")},
			window: w.redraws(100, inTurn(w.fillSubject, func() { openTerminal(w.b, w.Rig, w.subject.Session, magenta) }),
				key("ctrl+shift+t"))},
		{name: "Close",
			command: step{before: w.replaceSubject, act: w.onSubject("close")},
			window:  step{before: w.chooseNewSubject, act: key("Delete"), done: w.noTileIs(blue)}},
		{name: "Reopen", command: step{act: w.onSubject("reopen"), after: w.onSubject("close")}},
		{name: "Give the sidebar the keyboard", command: step{
			before: func() { w.replaceSubject(); w.onSubject("focus")(); d.AwaitFocus(w.subject.WindowTitle()) },
			act:    w.command(), done: func() bool { return d.Focused().Title() == sidebarTitle }}},
	}
}

// placeFeatures are those of workspaces, worktrees and saved prompts, and the sessions that they start.
func (w *world) placeFeatures() []feature {
	enter := w.hand.key("Return")
	starts := func(before func()) step {
		return step{before: before, act: enter, done: w.drawn(" - Perch"), after: w.closeNewest}
	}
	saves := func(title string, before, after func()) step {
		return step{before: before, act: enter, done: func() bool { _, open := w.Desktop.Find(title); return !open }, after: after}
	}
	var branch string
	cut := func() {
		branch = w.name("scion")
		w.Perch("new", "--workspace", "orchard-0", "--worktree", branch)
	}
	pickOrchard := inTurn(w.open("ctrl+shift+n", "New session"), w.press("ctrl+shift+o"), w.write("orchard-0"), w.press("Return", "ctrl+shift+b"))
	towardsPrompts := inTurn(w.open("ctrl+shift+o", hubTitle), w.press("ctrl+shift+p"), w.write("Go to Prompts"))
	addPrompt, dropPrompt := w.command("prompt", "add", "Quince", "--text", harvest, "--workspace", "meadow-0"), w.command("prompt", "rm", "Quince")
	dropPond := w.command("workspace", "rm", "pond")
	return []feature{
		{name: "List or pick a workspace", command: step{act: w.command("workspace", "ls")}, window: w.opens("ctrl+shift+n", "New session")},
		{name: "Add a workspace",
			command: step{act: w.command("workspace", "add", w.Project("pond")), after: dropPond},
			window: saves("Add workspace", inTurn(w.open("ctrl+shift+p", paletteTitle), w.write("Add workspace"), enter,
				w.focusOn("Add workspace"), w.write(w.Project("pond"))), dropPond)},
		{name: "New session", command: step{act: w.command("new", w.Project("newest")), after: w.closeNewest}, window: starts(inTurn(pickOrchard, w.write("main"), w.press("Down", "Return")))},
		{name: "List the worktrees", command: step{act: w.command("worktree", "ls")}},
		{name: "New session in a worktree",
			command: step{act: cut, after: w.closeNewest},
			window:  starts(inTurn(pickOrchard, func() { w.Desktop.Type(w.name("scion")) }, w.press("Return")))},
		{name: "Remove a worktree", command: step{before: inTurn(cut, w.takeNewest, w.closeNewest), act: func() { w.Perch("worktree", "rm", branch) }}},
		{name: "List the prompts", command: step{act: w.command("prompt", "ls")}, window: w.redraws(100, towardsPrompts, enter)},
		{name: "Save a prompt",
			command: step{act: addPrompt, after: dropPrompt},
			window: saves("New saved prompt", inTurn(towardsPrompts, w.press("Return", "n"), w.focusOn("New saved prompt"),
				w.write("Quince\t"+harvest), w.press("shift+Tab")), dropPrompt)},
		{name: "Run a prompt", command: step{before: addPrompt, act: w.command("prompt", "run", "Quince"), after: inTurn(w.closeNewest, dropPrompt)}},
	}
}

func (w *world) appFeatures() []feature {
	key, hub := w.hand.key, w.open("ctrl+shift+o", hubTitle)
	menu := w.opens("F10", menuTitle)
	menu.after = w.press("Escape")
	expand := w.redraws(400, inTurn(hub, w.press("ctrl+shift+1")), key("ctrl+shift+z"))
	expand.after = inTurn(w.press("ctrl+shift+z"), w.focusOn(hubTitle)) // or the hub would reopen on that session
	var page string
	return []feature{
		{name: "Open the sidebar's menu", window: menu},
		{name: "Open the deck", window: w.opens("ctrl+shift+o", hubTitle)},
		{name: "Show a tile in full", window: expand},
		{name: "Open the palette", window: w.opens("ctrl+shift+p", paletteTitle)},
		{name: "Type in the palette", window: w.redraws(55, w.open("ctrl+shift+p", paletteTitle), key("z"))},
		{name: "Open the settings", window: w.opens("ctrl+shift+comma", "Perch settings")},
		{name: "Doctor", command: step{act: func() { askDoctor(w.b, w.Rig) }}},
		{name: "Launch, rejoining the sessions",
			command: step{before: w.crash, act: w.Spawn, done: w.answers},
			window:  step{before: w.crash, act: w.Spawn, done: w.sidebarDrawn}},
		{name: "Broadcast, to its last Enter",
			command: w.hears(len(w.listeners), nil, w.command("send", strings.Join(w.listeners, ","), harvest)),
			window:  w.hears(len(w.listeners), inTurn(hub, w.press("ctrl+shift+g"), w.write(harvest)), key("Return"))},
		{name: "Link to tab", command: step{
			before: func() { page = w.name("page"); w.openTabs() },
			act:    func() { w.Perch("open", w.site+page, "--session", w.listeners[0]) },
			done:   func() bool { _, shown := w.Desktop.Find(tabbedTitle(page)); return shown }}},
		{name: "Quit", command: step{act: w.command("quit"), after: w.AwaitExit, once: true}},
		{name: "Launch, restoring the sessions", window: step{act: w.Spawn, done: w.sidebarDrawn, once: true}},
	}
}
