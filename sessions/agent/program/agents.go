package program

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"perch/sessions/agent"
	"perch/sessions/status"
)

const gemini = "gemini"

// agentIn returns the name of the coding agent that a command runs, directly or through a launcher, or nothing.
// It goes by names, so it misses one that a script of another name starts.
func agentIn(args []string) string {
	const launchers = `env exec command nice nohup time timeout stdbuf sudo direnv mise npx npm pnpx pnpm yarn bunx bun node dlx x
		sh bash zsh fish dash cmd pwsh powershell`
	const valued = "-u -g -C -s --unset --user --chdir --signal" // of their flags
	names := map[string]string{
		"claude": "claude", "claude-code": "claude", "codex": "codex", "opencode": "opencode", "opencode-ai": "opencode", gemini: gemini, "gemini-cli": gemini,
	}
	isLauncher := func(word string) bool { return slices.Contains(strings.Fields(launchers), commandName(word)) }
	switch {
	case len(args) == 0:
		return ""
	case !isLauncher(args[0]):
		return names[commandName(args[0])]
	}
	// The arguments may be a shell's script, with several commands.
	for _, command := range strings.FieldsFunc(strings.Join(args[1:], " "), func(r rune) bool { return strings.ContainsRune("\n;&|(", r) }) {
		words := strings.Fields(command)
		for i, word := range words {
			word = strings.Trim(word, `'")`)
			isValue := i > 0 && slices.Contains(strings.Fields(valued), words[i-1]) || strings.Contains(word, "=") || !strings.ContainsFunc(word, unicode.IsLetter) || unicode.IsDigit(rune(word[0]))
			if isValue || isLauncher(word) || strings.HasPrefix(word, "-") || word == "/c" {
				continue
			}
			if name := names[commandName(word)]; name != "" {
				return name
			}
			break
		}
	}
	return ""
}

// commandName returns the last part of a path or a package's name, less a version and a program's extension.
func commandName(word string) string {
	name, _, _ := strings.Cut(path.Base(strings.ToLower(strings.ReplaceAll(word, `\`, "/"))), "@")
	if extension := path.Ext(name); slices.Contains([]string{".exe", ".cmd", ".ps1", ".js", ".mjs"}, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Plainly follows an agent by its terminal alone, for a launch that rules out any better way. The tile says what it lacks.
// It is starting until its first report, for at most reportsWithin.
func Plainly(k agent.Keeper, args []string, lacks string, reportsWithin time.Duration) agent.Follower {
	now := time.Now()
	m := newMachine(now)
	m.agent, m.lacks, m.startsUntil = commandName(args[0]), lacks, now.Add(reportsWithin)
	m.publish(now)
	return &follower{keeper: k, args: args, machine: m}
}

// WindowTitle takes the place of reports for Gemini CLI, whose title begins with a sign of its state.
func (m *machine) WindowTitle(title string, now time.Time) {
	if m.agent != gemini {
		return
	}
	switch sign, _, _ := strings.Cut(title, " "); sign {
	case "✦", "⏲":
		m.worked = true
		m.take(status.Report{State: status.ReportWorking}, now)
	case "✋":
		m.take(status.Report{State: status.ReportBlocked}, now)
	case "◇":
		m.take(status.Report{State: status.ReportIdle}, now)
		m.reported = m.worked // it also says so at its start-up dialogs
	}
}
