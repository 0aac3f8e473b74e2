//go:build e2e

package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/rig"
)

// realAgent is what the conformance suite must know of an agent: how to set it up, and what a user sees and types.
type realAgent struct {
	kind string
	// install also gives the user a hook or plugin of their own, which makes the file usersOwnRan.
	install func(*rig.Rig)
	// settings is the user's own file.
	settings string
	// dialog is on screen while it asks about a command, and interrupt stops a turn.
	dialog    string
	interrupt []string
	// newConversation is its slash command for that.
	newConversation string
	// keepsDraft says that a sent prompt goes past a draft, and answersSubagents that a tile can answer their requests.
	keepsDraft, answersSubagents bool
}

const usersOwnRan = "users-own-ran"

func realAgents() []realAgent {
	return []realAgent{{
		kind: "claude", settings: rig.UserSettings, dialog: proceed, interrupt: []string{rig.Esc}, newConversation: "/clear",
		install: func(r *rig.Rig) {
			r.WriteFile(rig.UserSettings, `{"permissions": {"defaultMode": "default"},
				"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch ~/`+usersOwnRan+`"}]}]}}`)
		},
	}, {
		kind: "codex", settings: rig.CodexSettings, dialog: "Would you like to run", interrupt: []string{rig.Esc}, newConversation: "/new", keepsDraft: true,
		install: func(r *rig.Rig) {
			r.InstallCodex("orchard")
			settings := r.Sh(r.Home, "cat "+rig.CodexSettings)
			r.WriteFile(rig.CodexSettings, `notify = ["sh", "-c", "touch ~/`+usersOwnRan+`"]`+"\nfeatures.default_mode_request_user_input = true\n"+settings)
		},
	}, {
		kind: "opencode", settings: "own/tui.json", dialog: "Permission required", interrupt: []string{rig.Esc, rig.Esc}, newConversation: "/new",
		keepsDraft: true, answersSubagents: true,
		install: func(r *rig.Rig) {
			r.InstallOpenCode()
			r.WriteFile("own/plugin.js", `export default {id: "own", tui: () => Bun.write(process.env.HOME + "/`+usersOwnRan+`", "")}`)
			r.Setenv("OPENCODE_TUI_CONFIG=" + r.WriteFile("own/tui.json", `{"plugin": ["./plugin.js"], /* the user's */}`))
		},
	}}
}

// conformance is one session on its way through the suite. Each step leaves it at rest.
type conformance struct {
	realAgent
	t *testing.T
	r *rig.Rig
	s rig.Session
}

// TestConformance takes each agent through every step in two launches, as one of OpenCode costs more than all the steps.
func TestConformance(t *testing.T) {
	t.Parallel()
	for _, a := range realAgents() {
		t.Run(a.kind, func(t *testing.T) {
			t.Parallel()
			c := conformance{realAgent: a, t: t, r: rig.New(t, headless())}
			a.install(c.r)
			c.r.Launch()
			for _, step := range []struct {
				name string
				run  func()
			}{
				{"a first prompt", c.firstPrompt}, {"allow", c.allow}, {"deny", c.deny}, {"approve in the terminal", c.approveInTerminal},
				{"Esc at a dialog", c.escapeDialog}, {"Esc in a turn", c.interruptTurn}, {"an API error", c.apiError}, {"a question", c.question},
				{"an edit", c.edit}, {"the guard", c.guard}, {"a subagent", c.subagent}, {"a draft", c.draft}, {"history", c.history},
				{"restore", c.restore}, {"close", c.close},
			} {
				t.Log("step:", step.name)
				step.run()
			}
		})
	}
}

// turn sends a prompt with a script of its own.
func (c *conformance) turn(prompt string, replies ...mockapi.Reply) {
	c.t.Helper()
	c.r.API.On(prompt, replies...)
	c.r.Perch("send", c.s.ID, prompt)
}

// typeLine enters text as the user would.
func (c *conformance) typeLine(text string) {
	c.t.Helper()
	c.s.Type("\x1b[200~" + text + "\x1b[201~")
	c.s.AwaitText(text)
	c.s.Type(rig.Enter)
}

// ask leaves the session at its dialog about a gate, and returns the request's id too.
func (c *conformance) ask(name string) (rig.Gate, string) {
	c.t.Helper()
	gate := c.s.Gate(name)
	c.turn("please run "+name, mockapi.Bash(gate.Command), mockapi.Say("That was "+name+"."))
	id := c.awaitRequest(rig.NeedsPermission, name)
	c.s.AwaitText(c.dialog)
	return gate, id
}

func (c *conformance) awaitRequest(state rig.State, text string) (id string) {
	c.t.Helper()
	return c.s.AwaitInfo("a request with "+text, func(info rig.Info) bool {
		return info.State == state && len(info.Requests) == 1 && strings.Contains(info.Requests[0].Summary, text)
	}).Requests[0].ID
}

func (c *conformance) wantShown(text string, args ...string) {
	c.t.Helper()
	await.Value(c.t, "perch "+args[0]+" to print "+text, func() (string, bool) {
		out := c.r.Perch(args...)
		return out, strings.Contains(out, text)
	})
}

func (c *conformance) modelGot(text string) bool {
	return slices.ContainsFunc(c.r.API.Requests(), func(req mockapi.Request) bool { return req.Heard(text) || req.Ends(text) })
}

func (c *conformance) firstPrompt() {
	c.r.API.On(harvest, mockapi.Say(harvested))
	dir := c.r.Project("orchard")
	c.s = c.r.Handle(rig.Info{ID: strings.TrimSpace(c.r.Perch("new", dir, "--agent", c.kind, "--prompt", harvest)), Name: c.kind, Dir: dir})
	awaitTail(c.s, rig.Finished, harvested)
	c.s.AwaitText(harvested)
	c.s.AwaitInfo("a title, a conversation and tokens", func(info rig.Info) bool {
		return info.Agent == c.kind && info.Name == mockapi.Title && info.Conversation != "" && info.Tokens.Input == 900 && info.Tokens.Output == 40
	})
	await.Until(c.t, "the user's own hook to run", func() bool {
		_, err := os.Stat(filepath.Join(c.r.Home, usersOwnRan))
		return err == nil
	})
}

func (c *conformance) allow() {
	gate, id := c.ask("press-cider")
	c.wantShown(gate.Command, "show", c.s.ID)
	c.r.API.On("then sweep up", mockapi.Say("It is swept."))
	if out := c.r.Perch("send", c.s.ID, "then sweep up"); !strings.Contains(out, "waits for a dialog") {
		c.t.Fatalf("a prompt at a dialog gave %q", out)
	}
	c.r.Perch("allow", c.s.ID, "--request", id)
	gate.AwaitReached()
	awaitTail(c.s, rig.ToolRunning, gate.Command)
	await.Until(c.t, "the dialog to go", func() bool { return !c.s.Shows(c.dialog) })
	refused(c.t, c.r, "no request", "deny", c.s.ID, "--request", id)
	gate.Open()
	awaitTail(c.s, rig.Finished, "It is swept.")
}

func (c *conformance) deny() {
	gate, id := c.ask("fell-trees")
	c.r.Perch("deny", c.s.ID, "--request", id, "--message", "not before noon")
	await.Until(c.t, "the model to hear why", func() bool { return c.modelGot("not before noon") })
	c.s.Await(rig.Finished)
	if gate.Reached() {
		c.t.Fatal("the command ran")
	}
}

func (c *conformance) approveInTerminal() {
	gate, id := c.ask("wash-crates")
	c.s.Answer(c.dialog, rig.Enter)
	gate.AwaitReached()
	c.s.Await(rig.ToolRunning)
	refused(c.t, c.r, "no request", "deny", c.s.ID, "--request", id)
	gate.Open()
	awaitTail(c.s, rig.Finished, "That was wash-crates.")
}

func (c *conformance) escapeDialog() {
	gate, _ := c.ask("burn-twigs")
	c.s.Answer(c.dialog, rig.Esc)
	c.s.AwaitInfo("rest", func(info rig.Info) bool {
		return info.State == rig.Idle && len(info.Requests) == 0 && info.Activity.Shells == 0
	})
	if gate.Reached() {
		c.t.Fatal("the command ran")
	}
}

func (c *conformance) interruptTurn() {
	c.turn("tell of the orchard", mockapi.Say("It was planted in spring.\n\n").Until(make(chan struct{})))
	c.s.AwaitText("It was planted in spring.")
	c.s.Await(rig.Working)
	for _, key := range c.interrupt {
		c.s.Type(key)
		await.Within(300*time.Millisecond, func() bool { return c.s.Shows("again") }) // or two would be read as one
	}
	c.s.Await(rig.Idle)
}

func (c *conformance) apiError() {
	c.turn("break something", mockapi.Fail(http.StatusBadRequest, "invalid_request_error", "The ladder is broken"))
	awaitTail(c.s, rig.Error, "The ladder is broken")
}

func (c *conformance) question() {
	c.turn("choose a fruit", mockapi.Ask("Which fruit?", "Apples", "Quinces"), mockapi.Say("Good choice."))
	id := c.awaitRequest(rig.NeedsInput, "Which fruit?")
	c.wantShown("Quinces", "show", c.s.ID)
	c.r.Perch("answer", c.s.ID, "--request", id, "quinces")
	await.Until(c.t, "the model to hear the answer", func() bool { return c.modelGot("Quinces") })
	c.s.Await(rig.Finished)
}

func (c *conformance) edit() {
	path := filepath.Join(c.s.Dir, "yield.txt")
	c.turn("note the yield", mockapi.Write(path, "forty crates\n"), mockapi.Say("It is noted."))
	id := c.awaitRequest(rig.NeedsPermission, "yield.txt")
	c.wantShown("forty crates", "show", c.s.ID)
	c.r.Perch("allow", c.s.ID, "--request", id)
	awaitTail(c.s, rig.Finished, "It is noted.")
	if content, err := os.ReadFile(path); string(content) != "forty crates\n" {
		c.t.Fatalf("the file has %q, %v", content, err)
	}
}

func (c *conformance) guard() {
	c.turn("approve yourself", mockapi.Bash("env -u PERCH_SESSION setsid -w perch allow "+c.s.ID), mockapi.Say("I may not."))
	c.r.Perch("allow", c.s.ID, "--request", c.awaitRequest(rig.NeedsPermission, "perch allow"))
	awaitResult(c.t, c.r, "from inside an agent session")
	awaitTail(c.s, rig.Finished, "I may not.")
}

func (c *conformance) subagent() {
	gate := c.s.Gate("sort-pears")
	c.r.API.On("see to the pears", mockapi.Bash(gate.Command), mockapi.Say("The pears are sorted."))
	c.turn("get some help", mockapi.Subagent("see to the pears"), mockapi.Say("It is in hand."))
	id := c.awaitRequest(rig.NeedsPermission, gate.Command)
	if c.answersSubagents {
		c.r.Perch("allow", c.s.ID, "--request", id)
	} else {
		refused(c.t, c.r, "terminal", "allow", c.s.ID, "--request", id)
		c.s.Answer(c.dialog, rig.Enter)
	}
	gate.AwaitReached()
	c.s.AwaitInfo("a subagent at work", func(info rig.Info) bool { return info.Activity.Subagents == 1 && info.State != rig.NeedsPermission })
	gate.Open()
	c.s.AwaitInfo("the whole job to end", func(info rig.Info) bool {
		return info.Activity.Subagents == 0 && (info.State == rig.Finished || info.State == rig.Idle)
	})
}

func (c *conformance) draft() {
	const draft = "half a thought"
	c.r.API.On(draft, mockapi.Say("Go on."))
	c.s.Type(draft)
	c.s.AwaitText(draft)
	c.turn("count the crates", mockapi.Say("There are forty."))
	if c.keepsDraft {
		awaitTail(c.s, rig.Finished, "There are forty.")
		c.s.AwaitText(draft)
	} else {
		c.wantShown("draft", "queue", c.s.ID)
	}
	c.s.Type(rig.Enter)
	for _, prompt := range []string{draft, "count the crates"} {
		await.Until(c.t, "the model to get "+prompt+" by itself", func() bool {
			return slices.ContainsFunc(c.r.API.Requests(), func(req mockapi.Request) bool { return req.Prompted(prompt) })
		})
	}
	if c.keepsDraft {
		awaitTail(c.s, rig.Finished, "Go on.")
	} else {
		awaitTail(c.s, rig.Finished, "There are forty.")
	}
}

func (c *conformance) history() {
	expectEqual(c.t, "the ports that it shows", len(c.s.Info().Ports), 0)
	expectEqual(c.t, "the hits in what a subagent said", len(listed[struct{}](c.t, c.r, "search", `"pears are sorted"`)), 0)
	for _, text := range []string{harvest, harvested, "./press-cider"} {
		c.wantShown(text, "history", c.s.ID)
	}
	type hit struct{ Session, Agent, Role string }
	await.Value(c.t, "a search to find the reply", func() (hits []hit, _ bool) {
		await.Must(c.t, json.Unmarshal([]byte(c.r.Perch("search", "--json", `"It is swept"`)), &hits))
		return hits, slices.Equal(hits, []hit{{c.s.ID, c.kind, "assistant"}})
	})
}

// restore begins another conversation first, which is then the one to come back.
func (c *conformance) restore() {
	first := c.s.Info().Conversation
	c.typeLine(c.newConversation)
	c.s.AwaitInfo("the conversation to be left", func(info rig.Info) bool { return info.Conversation != first })
	await.Until(c.t, "the screen to clear", func() bool { return !c.s.Shows("There are forty.") })
	const question = "Shall I burn the twigs, or leave them out to dry?"
	c.r.API.On("prune the plums", mockapi.Say("They are pruned.\n\n"+question))
	c.typeLine("prune the plums")
	awaitTail(c.s, rig.Finished, question)
	second := c.s.Info().Conversation

	c.r.Quit()
	c.r.Launch()
	c.s.AwaitText("They are pruned.")
	await.Value(c.t, "its question to come back", func() (attention, bool) {
		got := listed[attention](c.t, c.r, "ls")[0]
		return got, got.State == rig.Finished && got.Asks && got.Tail == question && got.LastMessage == "They are pruned.\n\n"+question
	})
	c.turn("and the damsons", mockapi.Say("Those too."))
	awaitTail(c.s, rig.Finished, "Those too.")
	requests := c.r.API.Requests()
	if last := requests[len(requests)-1]; c.s.Info().Conversation != second || !last.Prompted("prune the plums") || last.Prompted(harvest) {
		c.t.Fatalf("it came back in %s and not %s, with %+v", c.s.Info().Conversation, second, last.Messages)
	}
}

func (c *conformance) close() {
	gate, id := c.ask("mow-grass")
	c.r.Perch("allow", c.s.ID, "--request", id)
	gate.AwaitReached()
	c.r.Perch("close", c.s.ID)
	await.Value(c.t, "its processes to end", func() ([]procs.PID, bool) {
		left := c.s.Processes()
		return left, len(left) == 0
	})
	// An agent may add keys of its own to the file.
	settings, err := os.ReadFile(filepath.Join(c.r.Home, c.settings))
	if text := strings.ReplaceAll(string(settings), c.r.Home, "~"); err != nil || strings.Contains(strings.ToLower(text), "perch") {
		c.t.Fatalf("the user's settings are now %s, %v", text, err)
	}
}
