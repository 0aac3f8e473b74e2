// Package claude stands in for Claude Code in the demo. It plays a scene in a real terminal,
// and tells Perch of it by the same hooks and reports as the real one. It asks no model anything.
package claude

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"perch/hookserver"
	"perch/internal/base/confine"
	"perch/internal/base/plain"
	"perch/internal/demo/fixtures"
	"perch/sessions/agent/claude"
)

const contextWindow = 200_000

var errInterrupted = errors.New("interrupted")

type session struct {
	screen
	hooks                         hooks
	keys                          chan key
	dir, conversation, transcript string
	// typed is what is in the input box, and queue the prompts that have yet to have their turn.
	typed string
	queue []string

	// These are of the turn under way.
	card, lastMessage string
	agents            []string
	messages          int
}

// Main runs a session until the user ends it.
func Main(args []string, in *os.File, out io.Writer) error {
	after := func(flag string) string {
		if i := slices.Index(args, flag); i >= 0 && i+1 < len(args) {
			return args[i+1]
		}
		return ""
	}
	if slices.Equal(args, []string{"--version"}) {
		_, err := fmt.Fprintln(out, "0.0.0 (the demo's stand-in)")
		return err
	}
	s := &session{screen: screen{out: out}, keys: make(chan key), conversation: after("--resume")}
	var err error
	s.dir, err = os.Getwd()
	if err != nil {
		return err
	}
	if err := confine.Check(s.dir); err != nil {
		return err
	}
	s.hooks, err = readHooks(after("--settings"))
	if err != nil {
		return err
	}
	cooked, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return err
	}
	defer term.Restore(int(in.Fd()), cooked) //nolint:errcheck // the terminal ends with the session
	go readKeys(in, s.keys)
	if prompt := after("--"); prompt != "" {
		s.queue = []string{prompt}
	}
	if err := s.run(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *session) run() error {
	source := "resume"
	if s.conversation == "" {
		source, s.conversation = "startup", rand.Text()
	}
	s.transcript = filepath.Join(claude.Home(os.Environ()), "projects", "demo", s.conversation+".jsonl")
	if err := os.MkdirAll(filepath.Dir(s.transcript), 0o700); err != nil {
		return err
	}
	fmt.Fprint(s.out, "\x1b[?2004h") // pastes come bracketed
	s.print(amber + bold + "Perch demo" + reset + dim + " · a stand-in for Claude Code")
	s.sendHook(hookserver.Event{Name: hookserver.SessionStart, Source: source})
	s.report("idle", "")
	for {
		for len(s.queue) == 0 {
			s.inputBox(s.typed)
			k, open := <-s.keys
			if !open || k == endOfFile && s.typed == "" {
				return io.EOF
			}
			s.edit(k)
		}
		prompt := s.queue[0]
		s.queue = s.queue[1:]
		if prompt == "/exit" {
			return io.EOF
		}
		if err := s.turn(prompt); err != nil {
			return err
		}
	}
}

func (s *session) edit(k key) {
	switch {
	case k == enter && strings.TrimSpace(s.typed) != "":
		s.queue, s.typed = append(s.queue, strings.TrimSpace(s.typed)), ""
	case k == backspace:
		_, size := utf8.DecodeLastRuneInString(s.typed)
		s.typed = s.typed[:len(s.typed)-size]
	case k == interrupt || k == clearLine:
		s.typed = ""
	case k.printable() || k == lineBreak:
		s.typed += string(k)
	}
}

// wait lets time pass in a turn, which Esc ends.
func (s *session) wait(d time.Duration) error {
	over := time.After(d)
	for d > 0 {
		s.inputBox(s.typed, amber+"✳ Working… "+dim+"(Esc interrupts)")
		select {
		case <-over:
			return nil
		case k, open := <-s.keys:
			if !open {
				return io.EOF
			}
			if k == escape || k == interrupt {
				return errInterrupted
			}
			s.edit(k)
		}
	}
	return nil
}

func (s *session) event(e hookserver.Event) hookserver.Event {
	e.Conversation, e.Cwd, e.Transcript, e.Context.Size = s.conversation, s.dir, s.transcript, contextWindow
	return e
}

func (s *session) sendHook(e hookserver.Event) hookserver.Reply {
	reply, _ := s.hooks.call(context.Background(), s.event(e)) // like Claude Code, it carries on
	return reply
}

// sceneFor returns the scene whose title a first prompt begins with, or else a reply that suits any prompt.
func (s *session) sceneFor(prompt string) (fixtures.Scene, error) {
	projects, err := fixtures.Projects()
	for _, p := range projects {
		for _, scene := range p.Scenes {
			if s.messages == 0 && strings.Contains(plain.FirstLine(prompt), scene.Title) {
				return scene, nil
			}
		}
	}
	return fixtures.Scene{Steps: []fixtures.Step{
		{Read: "go.mod", Takes: time.Second},
		{Run: "go vet ./...", Output: "no findings", Takes: 2 * time.Second},
		{Say: "This reply is scripted. Outside the demo, Claude Code would have done what you asked."},
	}}, err
}
