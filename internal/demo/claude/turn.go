package claude

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/internal/demo/fixtures"
)

var errDenied = errors.New("denied")

// input is the arguments of a tool.
type input struct {
	Command     string                `json:"command,omitempty"`
	File        string                `json:"file_path,omitempty"`
	Old         string                `json:"old_string,omitempty"`
	New         string                `json:"new_string,omitempty"`
	Description string                `json:"description,omitempty"`
	Todos       []hookserver.Todo     `json:"todos,omitempty"`
	Questions   []hookserver.Question `json:"questions,omitempty"`
	Answers     map[string]string     `json:"answers,omitempty"`
}

// turn fails only if the session must end.
func (s *session) turn(prompt string) error {
	scene, err := s.sceneFor(prompt)
	if err != nil {
		return err
	}
	s.paragraph(dim+"❯", dim, plain.Line(plain.FirstLine(prompt), 300))
	if reply := s.sendHook(hookserver.Event{Name: hookserver.UserPromptSubmit, Prompt: prompt}); reply.Action == "block" {
		s.paragraph(amber+"●", "", reply.Reason)
		return nil
	}
	if card := regexp.MustCompile("`perch task done (\\w+)`").FindStringSubmatch(prompt); card != nil {
		s.card = card[1]
	}
	s.write("user", message{Content: []block{{Type: "text", Text: prompt}}})
	s.report("working", "")
	for _, step := range scene.Steps {
		s.spend()
		if err = s.play(step); err != nil {
			break
		}
	}
	for _, agent := range s.agents {
		s.sendHook(hookserver.Event{Name: hookserver.SubagentStop, Agent: agent})
	}
	s.agents = nil
	switch {
	case errors.Is(err, io.EOF):
		return err
	case errors.Is(err, errInterrupted):
		s.result(red, "Interrupted")
		s.report("idle", "")
	case errors.Is(err, errDenied):
		s.result(red, "Denied")
		s.say("Understood. I have stopped there.")
		s.stop()
	case err != nil:
		s.paragraph(red+"●", red, err.Error())
		s.sendHook(hookserver.Event{Name: hookserver.StopFailure, LastMessage: err.Error()})
		s.report("error", err.Error())
	default:
		s.stop()
		if scene.Seen {
			s.report("idle", "")
		}
	}
	return nil
}

func (s *session) stop() {
	if s.sendHook(hookserver.Event{Name: hookserver.Stop, LastMessage: s.lastMessage}).Output != nil {
		s.result(dim, "Perch says that the card is still open")
		s.say("The card stays where it is, as its work is not done.")
		s.sendHook(hookserver.Event{Name: hookserver.Stop, LastMessage: s.lastMessage})
	}
	s.report("done", s.lastMessage)
}

func (s *session) say(text string) {
	s.lastMessage = text
	s.paragraph("●", "", text)
	s.write("assistant", message{Content: []block{{Type: "text", Text: text}}})
	s.sendHook(hookserver.Event{Name: hookserver.MessageDisplay, Delta: text})
}

func (s *session) play(step fixtures.Step) error {
	var response hookserver.ToolResponse
	call := hookserver.Event{CallID: rand.Text()}
	begin := func(tool, target string, in input) error {
		call.Name, call.Tool, call.Input = hookserver.PreToolUse, tool, encode(in)
		s.tool(tool, target)
		s.write("assistant", message{Content: []block{{Type: "tool_use", ID: call.CallID, Name: tool, Input: call.Input}}})
		s.sendHook(call)
		if step.Ask {
			if err := s.askPermission(call, in); err != nil {
				return err
			}
		}
		return s.wait(step.Takes)
	}
	var err error
	switch {
	case step.Say != "":
		s.say(step.Say)
		return nil
	case step.Fail != "":
		return errors.New(step.Fail)
	case step.Read != "":
		content, _ := os.ReadFile(step.Read) // a folder of the user's making has none
		step.Output = fmt.Sprintf("Read %d lines", strings.Count(string(content), "\n"))
		err = begin("Read", step.Read, input{File: filepath.Join(s.dir, step.Read)})
	case step.Run != "":
		err = begin("Bash", step.Run, input{Command: step.Run})
	case step.Really != nil:
		words, shown := slices.Clone(step.Really), []string{}
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, "CARD", s.card)
			shown = append(shown, plain.ShellWord(words[i]))
		}
		if err = begin("Bash", strings.Join(shown, " "), input{Command: strings.Join(shown, " ")}); err == nil {
			output, _ := exec.Command(words[0], words[1:]...).CombinedOutput() // a failure shows, and the scene goes on
			step.Output = plain.Line(string(output), textWidth)
		}
	case step.Edit != nil:
		e := *step.Edit
		if err = begin("Edit", e.File, input{File: filepath.Join(s.dir, e.File), Old: e.Old, New: e.New}); err == nil {
			var line int
			line, err = e.Apply(s.dir)
			if err == nil {
				s.diff(e, line)
			}
		}
	case step.Delegate != "":
		response.AgentID, response.Status, s.agents = call.CallID, "async_launched", append(s.agents, call.CallID)
		err = begin("Agent", step.Delegate, input{Description: step.Delegate})
		s.sendHook(hookserver.Event{Name: hookserver.SubagentStart, Agent: call.CallID})
	case step.Tasks != nil:
		var in input
		for i, task := range step.Tasks {
			in.Todos = append(in.Todos, hookserver.Todo{Content: task, Status: "pending"})
			if i < step.Done {
				in.Todos[i].Status = "completed"
			}
		}
		err = begin("TodoWrite", fmt.Sprintf("%d of %d done", step.Done, len(step.Tasks)), in)
	case step.Question != nil:
		q := hookserver.Question{Text: step.Question.Text}
		for _, label := range step.Question.Options {
			q.Options = append(q.Options, hookserver.Option{Label: label})
		}
		if err = begin(hookserver.AskUserQuestion, "1 question", input{Questions: []hookserver.Question{q}}); err == nil {
			step.Output, err = s.ask(call, "question", q.Text, step.Question.Options)
		}
	}
	if err != nil {
		return err
	}
	if step.Output != "" {
		s.result(dim, step.Output)
	}
	s.write("user", message{Content: []block{{Type: "tool_result", Call: call.CallID, Content: step.Output}}})
	call.Name, call.Response = hookserver.PostToolUse, response
	call.Response.Text = step.Output
	s.sendHook(call)
	s.sendHook(hookserver.Event{Name: hookserver.PostToolBatch})
	return nil
}

func (s *session) askPermission(call hookserver.Event, in input) error {
	call.Suggestions = json.RawMessage(fmt.Sprintf(
		`[{"type":"addRules","behavior":"allow","destination":"session","rules":[{"toolName":%q,"ruleContent":%q}]}]`, call.Tool, in.Command))
	answer, err := s.ask(call, "permission", "Allow this?", []string{"Yes", "No"})
	if answer == "No" {
		return errDenied
	}
	return err
}

// ask shows a dialog until it is answered, in the terminal or through Perch.
func (s *session) ask(call hookserver.Event, kind, question string, options []string) (answer string, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	decided := make(chan hookserver.Decision, 1)
	call.Name, call.CallID = hookserver.PermissionRequest, ""
	go func(request hookserver.Event) {
		if reply, err := s.hooks.call(ctx, request); err == nil && reply.Output != nil {
			decided <- reply.Output.Decision
		}
	}(s.event(call))
	s.report("blocked:kind="+kind, question)
	defer s.report("working", "")
	fmt.Fprint(s.out, hideCursor)
	defer fmt.Fprint(s.out, showCursor)
	for marked := 0; ; {
		rows := []string{bold + question}
		for i, option := range options {
			rows = append(rows, fmt.Sprintf("  %d. %s", i+1, option))
			if i == marked {
				rows[i+1] = blue + "❯" + rows[i+1][1:]
			}
		}
		s.footer(rows...)
		select {
		case d := <-decided:
			if d.Behavior != "allow" {
				return "", errDenied
			}
			var in input
			_ = json.Unmarshal(d.UpdatedInput, &in) // only an answer to a question has one
			return plain.Line(cmp.Or(in.Answers[question], options[0]), textWidth), nil
		case k, open := <-s.keys:
			switch number, _ := strconv.Atoi(string(k)); {
			case !open:
				return "", io.EOF
			case k == escape || k == interrupt:
				return "", errInterrupted
			case k == enter:
				return options[marked], nil
			case number >= 1 && number <= len(options):
				return options[number-1], nil
			case k == up:
				marked = max(marked-1, 0)
			case k == down:
				marked = min(marked+1, len(options)-1)
			}
		}
	}
}
