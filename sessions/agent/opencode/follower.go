package opencode

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"perch/sessions/agent"
	"perch/sessions/agent/jsonl"
	"perch/sessions/agent/program"
	"perch/sessions/agent/threads"
)

const (
	// upWithin allows for a slow machine, and for a first start that installs packages.
	upWithin    = 90 * time.Second
	replyWithin = 15 * time.Second
	maxMessage  = 64 << 20
	lacks       = "So Perch cannot tell its status, answer its requests or find its conversation again, and a prompt waits until you send it anyway."
)

type follower struct {
	*threads.Follower
	setup    agent.Setup
	listener net.Listener
	plugin   atomic.Pointer[net.Conn]
	calls    threads.Calls[string] // each result is a failure, or empty
	events   *translator
	copies   *copier
}

// Follow listens for the plugin, and has OpenCode started with settings that load it.
func (Agent) Follow(k agent.Keeper, start agent.Start) (agent.Follower, error) {
	var o options
	if err := json.Unmarshal(start.Options, &o); err != nil {
		return nil, fmt.Errorf("read the launch spec: %w", err)
	}
	if parse(start.Args[1:]).Has("--pure") {
		return program.Plainly(k, start.Args, "With --pure, OpenCode loads no plugin. "+lacks, 0), nil
	}
	settings, err := config(start)
	if err != nil {
		return program.Plainly(k, start.Args, fmt.Sprintf("The file that %s names cannot be read (%v). %s", configVariable, err, lacks), 0), nil
	}
	f := &follower{copies: newCopier(o.Copies, start.Mask)}
	f.Follower = threads.NewFollower(k, start, threads.Launch{
		UpWithin: upWithin, Unheard: "OpenCode has not loaded Perch's plugin, and may be too old for it. So Perch cannot tell its status, answer its requests or send it prompts.",
	}, f.send)
	f.events = newTranslator(start.Dir, f.copies.path, f.reply)
	f.setup = agent.Setup{
		Args: start.Args, Env: []string{configVariable + "=" + start.SettingsFile},
		Files: map[string][]byte{start.SettingsFile: settings, start.ScriptFile: plugin},
	}
	f.listener, err = net.Listen("unix", start.Socket)
	if err != nil {
		return nil, fmt.Errorf("listen for OpenCode's plugin: %w", err)
	}
	return f, nil
}

func (f *follower) Setup() agent.Setup { return f.setup }
func (f *follower) Close()             { _ = f.listener.Close() }

// Run takes one connection only. The plugin makes it before OpenCode can run a command, which could otherwise pose as the plugin.
func (f *follower) Run(ctx context.Context, _ int) {
	conn, err := f.listener.Accept()
	f.Close()
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	f.plugin.Store(&conn)
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		var e event
		if jsonl.Decode(lines.Bytes(), &e) != nil {
			continue
		}
		if e.Type == "perch.result" {
			f.calls.Finish(e.Properties.Call, e.Properties.Failure)
			continue
		}
		f.copies.take(e) // first, as the app reads the copy when the status changes
		f.Take(ctx, f.events.translate(e)...)
	}
	f.calls.End()
	f.Lose(ctx, "Perch's plugin has stopped, so this status is unknown. Restart the session to load it again.")
}

// call is a message to the plugin.
type call struct {
	Serial    int        `json:"serial"`
	Method    string     `json:"method"`
	RequestID string     `json:"requestID,omitempty"`
	Reply     string     `json:"reply,omitempty"`
	Message   string     `json:"message,omitempty"`
	Answers   [][]string `json:"answers,omitempty"`
	SessionID string     `json:"sessionID,omitempty"`
	Text      string     `json:"text,omitempty"`
	Briefing  string     `json:"briefing,omitempty"`
}

func (f *follower) call(ctx context.Context, c call) error {
	failure, err := f.calls.Make(ctx, func(serial int) error {
		c.Serial = serial
		return json.NewEncoder(*f.plugin.Load()).Encode(c) // there is no request and no thread before the plugin is there
	})
	if err == nil && failure != "" {
		return errors.New("OpenCode says: " + failure)
	}
	return err
}

func (f *follower) send(ctx context.Context, thread, prompt, briefing string) error {
	return f.call(ctx, call{Method: "prompt", SessionID: thread, Text: prompt, Briefing: briefing})
}

func (f *follower) reply(c call) error {
	ctx, cancel := context.WithTimeout(context.Background(), replyWithin)
	defer cancel()
	return f.call(ctx, c)
}
