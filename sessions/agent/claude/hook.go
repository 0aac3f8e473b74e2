package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"time"

	"perch/hookserver"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/machine"
	"perch/sessions/decision"
)

// RoleHook is the argument that makes the perch binary run Hook.
const RoleHook = "hook"

// Hook is the command that Claude runs for SessionStart, and for every hook where http would meet a
// proxy. It reports nothing, because Claude would print every failure into the user's terminal.
func Hook(endpointFile string, in io.Reader, out io.Writer) {
	endpoint, found := readEndpoint(endpointFile)
	if !found {
		return
	}
	payload, err := io.ReadAll(in)
	if err != nil {
		return
	}
	ctx := context.Background()
	if e, _ := hookserver.Decode(bytes.NewReader(payload)); e.Name != hookserver.PermissionRequest { // which waits for the user
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
	}
	_ = endpoint.Forward(ctx, bytes.NewReader(payload), out)
}

func readEndpoint(file string) (endpoint hookserver.Endpoint, found bool) {
	data, err := os.ReadFile(file)
	found = err == nil && json.Unmarshal(data, &endpoint) == nil
	return endpoint, found
}

// handleHook lets the app refuse a prompt or a Stop before the status hears of it, and brief a conversation that starts.
func (f *follower) handleHook(ctx context.Context, e hookserver.Event) *hookserver.Reply {
	if e.Name == hookserver.PlanLimits {
		f.keeper.Update(func(now time.Time) { f.machine.PlanLimits(string(Agent{}.Kind()), e.Limits, now) })
		return nil
	}
	if e.Name == hookserver.PreToolUse {
		f.keeper.RestoreFiles()
	}
	if e.Name == hookserver.UserPromptSubmit && e.Agent == "" {
		if note := f.matchPrompt(e); note != "" {
			f.accept(ctx, e)
			return hookserver.Told(e.Name, note)
		}
	}
	// The app that has just launched Claude may not be watching yet.
	expected := e.Name == hookserver.SessionStart && time.Since(f.launchedAt) < agent.AboutStart.Timeout()
	if e.Agent != "" || !f.keeper.AppWatches() && !expected {
		return f.track(ctx, e)
	}
	switch {
	case e.Name == hookserver.UserPromptSubmit && e.WholePrompt():
		if reason := f.askAboutPrompt(e.Prompt); reason != "" {
			return hookserver.Blocked(reason)
		}
	case e.Name == hookserver.Stop && !machine.AwaitsAgents(e):
		if reason := f.keeper.Ask(agent.Question{About: agent.AboutStop}); reason != "" {
			return hookserver.Told(e.Name, reason)
		}
	case e.Name == hookserver.SessionStart:
		f.track(ctx, e)
		if briefing := f.keeper.Ask(agent.Question{About: agent.AboutStart}); briefing != "" {
			return hookserver.Told(e.Name, briefing)
		}
		return nil
	}
	return f.accept(ctx, e)
}

// accept is track for a hook of the main thread. The app hears of a prompt before Claude can change a file for it.
func (f *follower) accept(ctx context.Context, e hookserver.Event) *hookserver.Reply {
	if machine.IsPrompt(e) && f.keeper.AppWatches() {
		f.keeper.Ask(agent.Question{About: agent.AboutTurn})
	}
	return f.track(ctx, e)
}

// track passes a hook to the journal and the status. For a request that Perch can answer, it waits for the answer.
func (f *follower) track(ctx context.Context, e hookserver.Event) *hookserver.Reply {
	f.keeper.Record(entriesIn(e, time.Now())...)
	var id string
	reply := make(chan *hookserver.Reply, 1)
	f.keeper.Update(func(now time.Time) {
		id = f.machine.Hook(e, now)
		if id != "" {
			f.requests[id] = request{asked: decision.Asked{Tool: e.Tool, Input: e.Input, Suggestions: e.Suggestions, Dir: f.start.Dir}, reply: reply}
		}
	})
	if id == "" {
		return nil
	}
	select {
	case d := <-reply:
		return d
	case <-ctx.Done():
		f.keeper.Update(func(now time.Time) { f.machine.HungUp(id, now) })
		return nil
	}
}

func entriesIn(e hookserver.Event, now time.Time) (entries []agent.Entry) {
	if file := e.EditedFile(); file != "" {
		entries = append(entries, agent.Entry{Kind: agent.FileEdited, Subject: file, At: now})
	}
	for _, url := range e.PullRequestsMade() {
		entries = append(entries, agent.Entry{Kind: agent.PullRequestMade, Subject: url, At: now})
	}
	return entries
}
