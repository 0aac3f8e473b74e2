package codex

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"perch/sessions/agent"
	"perch/sessions/agent/cmdline"
	"perch/sessions/agent/program"
	"perch/sessions/agent/threads"
)

const (
	// startsWithin and helpWithin together stay below the time that a keeper has to start.
	startsWithin = 13 * time.Second
	helpWithin   = 4 * time.Second
	// upWithin is how long Codex may take to open a thread. Its login screen gives no other sign.
	upWithin = 10 * time.Second
)

type follower struct {
	*threads.Follower
	args   []string
	dir    string
	server *server
	client *client
	// listener is where Codex's terminal connects.
	listener net.Listener
}

// Follow starts the session's server, and has Codex started as its client. Where that cannot be, Codex runs plainly.
func (Agent) Follow(k agent.Keeper, start agent.Start) (agent.Follower, error) {
	args := parse(start.Args[1:])
	if ruledOut := rulesOutServer(args); ruledOut != "" {
		return plainly(k, start, "With "+ruledOut+", Codex cannot use Perch's app server."), nil
	}
	if runtime.GOOS == "windows" { // where the server would be outside the session's job
		return plainly(k, start, "On Windows, Codex runs without an app server."), nil
	}
	f := &follower{dir: start.Dir}
	if err := f.serve(start, args); err != nil {
		return plainly(k, start, fmt.Sprintf("Codex's app server could not be used (%v).", err)), nil
	}
	f.Follower = threads.NewFollower(k, start, threads.Launch{UpWithin: upWithin}, func(ctx context.Context, thread, prompt, briefing string) error {
		return startTurn(ctx, f.client, thread, prompt, briefing)
	})
	return f, nil
}

func (f *follower) serve(start agent.Start, args cmdline.Args) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), startsWithin)
	defer cancel()
	f.listener, err = net.Listen("unix", start.Socket)
	if err != nil {
		return err
	}
	f.server, err = startServer(ctx, start)
	if err == nil {
		f.client, err = dial(ctx, f.server)
	}
	if err == nil {
		err = f.client.initialize(ctx, start.Env.Get("TERM_PROGRAM_VERSION"))
	}
	if err == nil {
		args, err = clientArgs(ctx, f.client, args, start.Dir)
	}
	if err != nil {
		f.Close()
		return err
	}
	f.args = append([]string{start.Args[0], "--remote", "unix://" + start.Socket}, args.Words()...)
	return nil
}

// clientArgs returns args as Codex takes them when it is a client. What it then cannot be told of a thread to resume, the server is told first.
func clientArgs(ctx context.Context, server caller, args cmdline.Args, dir string) (cmdline.Args, error) {
	resume := resumeParams{ThreadID: resumed(args), ExcludeTurns: true}
	switch {
	case args.Has("--cd"):
	case inheritsTrust(ctx, server, dir):
		resume.Cwd = dir
	default:
		args = append(parse([]string{"--cd", dir}), args...)
	}
	args = args.Without(noDaemonFlag)
	if resume.ThreadID == "" {
		return args, nil
	}
	args, resume.permissions = takePermissions(args)
	if resume.Cwd == "" && resume.permissions == (permissions{}) {
		return args, nil
	}
	return args, server.call(ctx, "thread/resume", resume, nil)
}

// plainly keeps Codex from its shared daemon, whose commands would be outside the session and its guard.
func plainly(k agent.Keeper, start agent.Start, cause string) agent.Follower {
	const lacks = " So only its terminal can answer requests, and Perch has no tail, title, tokens or History for it. A conversation that begins here is not restored."
	words := start.Args
	if args := parse(words[1:]); opensTerminal(args) && !args.Has(noDaemonFlag, "--remote", "--cloud") && hasDaemon(start) {
		words = slices.Insert(slices.Clone(words), 1, noDaemonFlag)
	}
	return program.Plainly(k, words, cause+lacks, upWithin)
}

// hasDaemon is false for a version from before the daemon, which would refuse the flag.
func hasDaemon(start agent.Start) bool {
	ctx, cancel := context.WithTimeout(context.Background(), helpWithin)
	defer cancel()
	cmd := exec.CommandContext(ctx, start.Args[0], "--help")
	cmd.Env, cmd.Dir, cmd.WaitDelay = start.Env, start.Dir, time.Second
	help, _ := cmd.Output() // its own start will show what is wrong
	return bytes.Contains(help, []byte(noDaemonFlag)) || errors.Is(ctx.Err(), context.DeadlineExceeded)
}

func (f *follower) Setup() agent.Setup {
	return agent.Setup{Args: f.args, OwnPort: int(f.server.address.Port())}
}

func (f *follower) Close() {
	_ = f.listener.Close() // Run may have
	if f.client != nil {
		f.client.close()
	}
	if f.server != nil {
		f.server.stop()
	}
}

func (f *follower) Run(ctx context.Context, terminal int) {
	go f.server.relay(f.listener, terminal)
	context.AfterFunc(ctx, f.server.stop)
	t := newTranslator(f.client, f.dir)
	f.client.receive(func(m message) { f.Take(ctx, t.translate(ctx, m, time.Now())...) })
	_ = f.listener.Close() // anybody could now take the port
	f.Lose(ctx, "Codex's app server has stopped. Restart the session to carry on.")
}

func startTurn(ctx context.Context, server caller, thread, prompt, briefing string) error {
	p := turnParams{ThreadID: thread, Input: []input{{"text", prompt}}}
	if briefing != "" {
		p.Context = map[string]contextEntry{"perch": {Kind: "application", Value: briefing}}
	}
	return server.call(ctx, "turn/start", p, nil)
}
