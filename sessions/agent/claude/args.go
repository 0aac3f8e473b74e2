package claude

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"perch/persist"
)

// option is a flag with its values, or with no flag, an operand: a prompt.
type option struct {
	flag  string
	words []string // as given
}

// arguments are those that the user gave for Claude Code.
type arguments struct{ options []option }

// valuesOf returns how many values a flag of Claude's can take. A flag that is not listed takes one.
func valuesOf(flag string) int {
	switch flag {
	case "-c", "--continue", "-p", "--print", "--allow-account-switch", "--allow-dangerously-skip-permissions",
		"--ax-screen-reader", "--bare", "--brief", "--chrome", "--no-chrome", "--dangerously-skip-permissions",
		"--disable-slash-commands", "--exclude-dynamic-system-prompt-sections", "--fork-session", "--ide",
		"--no-session-persistence", "--restricted", "--safe-mode", "--strict-mcp-config", "--tmux", "--verbose":
		return 0
	case "--add-dir", "--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools",
		"--betas", "--file", "--mcp-config", "--tools":
		return 1 << 20
	}
	return 1
}

// parseArgs groups words into flags with their values, and operands.
func parseArgs(words []string) arguments {
	var a arguments
	room := 0
	for i, word := range words {
		// A value may begin with a dash, as a list in a system prompt does, but no flag has a space.
		flag, _, inline := strings.Cut(word, "=")
		switch {
		case word == "--":
			a.options = append(a.options, option{words: words[i:]})
			return a
		case strings.HasPrefix(word, "-") && !strings.ContainsAny(flag, " \n"):
			a.options = append(a.options, option{flag: flag, words: []string{word}})
			room = valuesOf(flag)
			if inline {
				room = 0
			}
		case room > 0:
			last := &a.options[len(a.options)-1]
			last.words, room = append(last.words, word), room-1
		default:
			a.options = append(a.options, option{words: []string{word}})
		}
	}
	return a
}

// words returns the arguments as a command line has them.
func (a arguments) words() []string {
	var words []string
	for _, o := range a.options {
		words = append(words, o.words...)
	}
	return words
}

const (
	operand     = ""
	sourcesFlag = "--setting-sources"
)

func (a arguments) has(flag string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return o.flag == flag })
}

// value returns that of the last of these flags, as Claude reads only that one.
func (a arguments) value(flags ...string) (value string) {
	for _, o := range a.options {
		if slices.Contains(flags, o.flag) {
			value = strings.TrimPrefix(strings.TrimPrefix(strings.Join(o.words, "="), o.flag), "=")
		}
	}
	return value
}

func (a arguments) without(flags ...string) arguments {
	return arguments{slices.DeleteFunc(slices.Clone(a.options), func(o option) bool { return slices.Contains(flags, o.flag) })}
}

func (a arguments) with(flag string, words ...string) arguments {
	return arguments{append(slices.Clip(a.options), option{flag: flag, words: words})}
}

// TakePrompt leaves what may be a subcommand, and the prompt of --print, which has no input box to type it in.
func (Agent) TakePrompt(args []string) (rest []string, prompt string) {
	a := parseArgs(args)
	var operands []string
	for _, o := range a.options {
		if o.flag == operand {
			operands = append(operands, o.words...)
		}
	}
	operands = slices.DeleteFunc(operands, func(word string) bool { return word == "--" })
	if len(operands) != 1 || a.prints() || regexp.MustCompile(`^[a-z][a-z-]*$`).MatchString(operands[0]) {
		return args, ""
	}
	return a.without(operand).words(), operands[0]
}

func (a arguments) prints() bool { return a.has("-p") || a.has("--print") }

// CheckArgs leaves it to Claude to refuse them.
func (Agent) CheckArgs([]string) error { return nil }

// CheckPrompt implements agent.Arguments.
func (Agent) CheckPrompt(args []string, prompt string) error {
	switch a := parseArgs(args); {
	case prompt == "":
	case a.has(operand):
		return errors.New("there is a prompt among Claude's arguments as well as --prompt; give only one")
	case a.prints():
		return errors.New("--prompt is typed into Claude's input box, and with --print there is none")
	case strings.ContainsRune(prompt, 0):
		return errors.New("the prompt has a NUL character in it")
	}
	return nil
}

// WithDefaults puts the session's own flags last, so that they win. A prompt
// ahead of them stays first, where no default flag can take it for a value.
func (Agent) WithDefaults(defaults, own []string) []string {
	if given := parseArgs(defaults); given.has(bypassFlag) && parseArgs(own).has(modeFlag) {
		defaults = given.allowingBypass().words()
	}
	if len(own) > 0 && !strings.HasPrefix(own[0], "-") {
		return slices.Concat(own[:1], defaults, own[1:])
	}
	return slices.Concat(defaults, own)
}

// WithoutProjectSettings loads only the user's settings, unless args choose for themselves.
// Claude trusts a worktree as it does the repository, and would run a fork's hooks unasked.
func (a Agent) WithoutProjectSettings(args []string) []string {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, sourcesFlag) }) {
		return args
	}
	return a.WithDefaults([]string{sourcesFlag, "user"}, args)
}

// WithoutConversation implements agent.Arguments.
func (Agent) WithoutConversation(args []string) []string {
	return parseArgs(args).withoutConversation().words()
}

func (a arguments) withoutConversation() arguments {
	return a.without(operand, "-c", "--continue", "-r", "--resume", "--session-id", "--fork-session", "--from-pr", "--teleport")
}

// resuming returns the arguments that carry on with a conversation. It has its name and worktree already.
func (a arguments) resuming(conversation string) arguments {
	return a.withoutConversation().without("-n", "--name", "-w", "--worktree").with("--resume", "--resume", conversation)
}

// afresh returns the arguments that start again after a conversation which never had a prompt.
func (a arguments) afresh() arguments {
	if a.has("--fork-session") { // all it holds is the conversation that it copies
		return a.without(operand)
	}
	return a.withoutConversation()
}

// takeSettings removes the user's --settings and returns its content, because Claude
// reads only the last such flag and Perch needs one. A file is looked for from dir.
func (a arguments) takeSettings(dir string) (rest arguments, settings []byte, err error) {
	const flag = "--settings"
	value := a.value(flag)
	switch {
	case !a.has(flag):
		return a, nil, nil
	case value == "":
		return a, nil, errors.New("--settings needs a file or JSON after it")
	case strings.HasPrefix(strings.TrimSpace(value), "{"):
		return a.without(flag), []byte(value), nil
	case !filepath.IsAbs(value):
		value = filepath.Join(dir, value)
	}
	data, err := persist.ReadFile(value, persist.MaxEditedBytes)
	if err == nil {
		data, err = persist.Text(data)
	}
	if err != nil {
		return a, nil, fmt.Errorf("read --settings: %w", err)
	}
	return a.without(flag), data, nil
}
