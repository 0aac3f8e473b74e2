//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/await"
)

// step is one way to use a feature. It is timed from act until done. All but act may be nil.
type step struct {
	before, act, after func()
	done               func() bool
	// once is for a step too slow to repeat.
	once bool
}

// feature is a row of the table. It lacks a way where it has none, or where the other does the same work.
type feature struct {
	name            string
	command, window step
}

// BenchmarkFeatures prints the table of features in docs/performance.md.
func BenchmarkFeatures(b *testing.B) {
	const repeats = 5
	var rows []string
	results := map[string]*[4]timings{}
	for column, scale := range []int{1, 10} {
		b.Run(fmt.Sprint("x", scale), func(b *testing.B) {
			w := newWorld(b, scale)
			for _, f := range w.features() {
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
	call := func(f func()) {
		if f != nil {
			f()
		}
	}
	if s.done == nil {
		s.done = atOnce
	}
	if s.once {
		repeats = 1
	}
	var cpu timings
	for range repeats {
		call(s.before)
		outOfStep()
		app := w.App()
		used := app.CPU()
		if ts.measure(b, s.act, s.done); w.App() != app {
			used = 0
		}
		cpu = append(cpu, max(w.App().CPU()-used, 0))
		call(s.after)
		w.closeWindows()
	}
	finishOnce(b)
	ts.report(b)
	b.ReportMetric(cpu.percentile(50), "app-cpu-ms")
	return ts
}

func (w *world) features() []feature {
	key, d := w.hand.key, w.Desktop
	toSidebar := func() { summon(w.Rig) }
	// opens is a window that a chord opens from the sidebar.
	opens := func(chord, title string) step {
		return step{before: toSidebar, act: key(chord), done: w.drawn(title)}
	}
	// in opens that window, and types.
	in := func(chord, title, text string) func() {
		return func() {
			toSidebar()
			key(chord)()
			await.Until(w.b, title+" to be drawn", w.drawn(title))
			d.Type(text)
		}
	}
	inHub := in("ctrl+shift+o", hubTitle, "")
	var branch, page string
	cut := func() {
		branch = w.name("scion")
		w.Perch("new", "--workspace", "orchard-0", "--worktree", branch)
	}

	return []feature{
		{name: "List the sessions", command: step{act: w.command("ls", "--json")}},
		{name: "A hook, to its new state",
			command: step{before: func() { w.subject.work() }, act: func() { w.subject.send(hookEvent{Name: "Stop"}); w.onSubject("wait", "--state", "finished")() }},
			window:  step{before: w.chooseSubject, act: func() { w.subject.send(hookEvent{Name: "UserPromptSubmit"}) }, done: w.tileIs(green)}},
		{name: "Show a request", command: step{before: w.askSubject, act: w.onSubject("show"), after: w.onSubject("deny")}},
		{name: "Allow",
			command: step{before: w.askSubject, act: w.onSubject("allow")},
			window: step{before: func() {
				w.chooseSubject()
				w.subject.ask("make cider")
				awaitTile(w.b, w.Rig, amber)
				d.Key("End") // it has grown
				awaitButton(w.b, w.Rig, sidebarTitle, primary)
				d.Key("Right")
			}, act: key("Return"), done: w.noTileIs(amber)}},
		{name: "Open a terminal", command: w.terminalShows(w.onSubject("focus")), window: w.terminalShows(key("Return"))},
		{name: "Read or search the scrollback",
			command: step{act: w.onSubject("screen", "--scrollback")},
			window: w.redraws(100, func() {
				openTerminal(w.b, w.Rig, w.subject.Session, magenta)
				d.Key("ctrl+shift+f")
				d.Type("Cr")
			}, key("a"))},
		{name: "Send a prompt",
			command: w.hears(1, w.command("send", w.listeners[0], harvest)),
			window: step{before: func() {
				w.chooseNewSubject()
				await.Must(w.b, w.subject.print("\x1b]7501;state=done\a")) // Claude's sign that its input box is drawn
				d.Key("ctrl+shift+r")
				d.Type(harvest)
				time.Sleep(steady)
			}, act: key("Return"),
				done: func() bool { return w.subject.Shows(harvest) }}},
		{name: "Broadcast", command: w.hears(len(w.listeners), w.command("send", strings.Join(w.listeners, ","), harvest))},
		{name: "Rename",
			command: step{before: w.replaceSubject, act: w.onSubject("rename", "Pears")},
			window: step{before: func() { w.chooseNewSubject(); d.Key("F2"); d.Type("Quinces") }, act: key("Return"),
				done: func() bool { return strings.Contains(w.Perch("ls"), "Quinces") }}},
		{name: "Sleep",
			command: step{before: w.replaceSubject, act: w.onSubject("sleep")},
			window: step{before: func() {
				w.chooseNewSubject()
				d.Key("Menu")
				d.AwaitFocus(menuTitle)
				d.Key("Down", "Down", "Down", "Down")
			}, act: key("Return"), done: w.noTileIs(blue)}},
		{name: "Restart", command: step{act: w.onSubject("restart")}},
		{name: "Close",
			command: step{before: w.replaceSubject, act: w.onSubject("close")},
			window:  step{before: w.chooseNewSubject, act: key("Delete"), done: w.noTileIs(blue)}},
		{name: "Reopen", command: step{act: w.onSubject("reopen"), after: w.onSubject("close")}},
		{name: "New session",
			command: step{before: w.replaceSubject, act: w.command("new", w.Project("newest"), "--name", "newest"), after: w.closeNewest},
			window:  step{before: in("ctrl+shift+n", "New session", "orchard-0"), act: key("Return"), done: w.drawn(" - Perch"), after: w.closeNewest}},
		{name: "List the workspaces, or pick one", command: step{act: w.command("workspace", "ls")}, window: opens("ctrl+shift+n", "New session")},
		{name: "Add a workspace",
			command: step{act: w.command("workspace", "add", w.Project("pond")), after: w.command("workspace", "rm", "pond")},
			window: step{before: func() {
				in("ctrl+shift+p", paletteTitle, "Add workspace")()
				d.Key("Return")
				d.AwaitFocus("Add workspace")
				d.Type(w.Project("pond"))
			}, act: key("Return"), done: func() bool { _, open := d.Find("Add workspace"); return !open }, after: w.command("workspace", "rm", "pond")}},
		{name: "New session in a worktree", command: step{act: cut, after: w.closeNewest}},
		{name: "List the worktrees", command: step{act: w.command("worktree", "ls")}},
		{name: "Remove a worktree", command: step{
			before: func() { cut(); w.takeNewest(); w.closeNewest() }, act: func() { w.Perch("worktree", "rm", branch) }}},
		{name: "Save a prompt", command: step{act: w.command("prompt", "add", "Prune", "--text", harvest), after: w.command("prompt", "rm", "Prune")}},
		{name: "List the prompts",
			command: step{act: w.command("prompt", "ls")},
			window:  w.redraws(100, func() { inHub(); d.Key("ctrl+shift+p"); d.Type("Go to Prompts") }, key("Return"))},
		{name: "Run a prompt", command: step{
			before: w.command("prompt", "add", "newest", "--text", harvest, "--workspace", "meadow-0"), act: w.command("prompt", "run", "newest"),
			after: func() { w.closeNewest(); w.Perch("prompt", "rm", "newest") }}},
		{name: "Give the sidebar the keyboard", command: step{
			before: func() { w.onSubject("focus")(); d.AwaitFocus(w.subject.WindowTitle()) }, act: w.command(), done: func() bool { return d.Focused().Title() == sidebarTitle }}},
		{name: "Open the sidebar's menu", window: step{before: toSidebar, act: key("F10"), done: w.drawn(menuTitle), after: func() { d.Key("Escape") }}},
		{name: "Open the deck", window: opens("ctrl+shift+o", hubTitle)},
		{name: "Zoom a tile", window: w.redraws(400, func() { inHub(); d.Key("ctrl+shift+1") }, key("ctrl+shift+z"))},
		{name: "Open the palette", window: opens("ctrl+shift+p", paletteTitle)},
		{name: "Type in the palette", window: w.redraws(55, in("ctrl+shift+p", paletteTitle, ""), key("z"))},
		{name: "Open the settings", window: opens("ctrl+shift+comma", "Perch settings")},
		{name: "Doctor", command: step{act: func() { askDoctor(w.b, w.Rig) }}},
		{name: "Launch, rejoining the sessions",
			command: step{before: w.crash, act: w.Spawn, done: w.answers},
			window:  step{before: w.crash, act: w.Spawn, done: w.sidebarDrawn}},
		{name: "Link to tab", command: step{
			before: func() { page = w.name("page"); w.openTabs() },
			act:    func() { w.Perch("open", w.site+page, "--session", w.listeners[0]) }, done: func() bool { _, shown := d.Find(tabbedTitle(page)); return shown }}},
		{name: "Quit", command: step{act: w.command("quit"), after: w.AwaitExit, once: true}},
		{name: "Launch, restoring the sessions", window: step{act: w.Spawn, done: w.sidebarDrawn, once: true}},
	}
}

const paletteTitle = "Perch palette"
