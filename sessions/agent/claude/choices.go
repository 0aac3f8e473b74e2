package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"perch/sessions/agent"
	"perch/sessions/agent/claude/transcript"
	"perch/sessions/agent/jsonl"
)

// Permission modes, as hooks and transcripts spell them.
const (
	// leastMode lets Claude change nothing.
	leastMode  = "plan"
	bypassMode = "bypassPermissions"
)

const (
	modeFlag        = "--permission-mode"
	bypassFlag      = "--dangerously-skip-permissions"
	allowBypassFlag = "--allow-dangerously-skip-permissions"
)

// choices are what the user can change in a session, and flags give only the starting values of. Each is empty if unknown.
type choices struct{ Mode, Model, Effort string }

// readChoices returns the last ones near the end of a transcript.
func readChoices(path string) (last choices) {
	tail := jsonl.Tail{LookBack: lookBack}
	_ = tail.Read(path, transcript.Blocks(), func() {}, func(text []byte) { // what cannot be read stays unknown
		var line struct {
			Type, PermissionMode string
			IsSidechain          bool
			Message              struct{ Model string }
		}
		switch {
		case json.Unmarshal(text, &line) != nil || line.IsSidechain:
		case line.Type == "permission-mode":
			last.Mode = line.PermissionMode
		case line.Type == "assistant" && line.Message.Model != "" && line.Message.Model != "<synthetic>":
			last.Model = line.Message.Model
		}
	})
	return last
}

// permits reports whether a session with these arguments could have been switched to a mode.
// Its agent can write to the transcript, which must be no way to more permission.
func (a arguments) permits(mode string) bool { return mode != bypassMode || a.mayBypass() }

func (a arguments) mayBypass() bool {
	return a.has(bypassFlag) || a.has(allowBypassFlag) || a.value(modeFlag) == bypassMode
}

// allowingBypass only allows that mode, as the flag that asks for it would overrule any other.
func (a arguments) allowingBypass() arguments {
	return a.without(bypassFlag, allowBypassFlag).with(allowBypassFlag, allowBypassFlag)
}

// keeping returns the arguments with the last choices in place of the starting values.
func (a arguments) keeping(last choices) arguments {
	if last.Mode != "" {
		if a.mayBypass() {
			a = a.allowingBypass()
		}
		a = a.without(modeFlag).with(modeFlag, modeFlag, last.Mode)
	}
	if last.Effort != "" && a.has("--effort") {
		a = a.without("--effort").with("--effort", "--effort", last.Effort)
	}
	if last.Model != "" && !sameModel(a.value("--model"), last.Model) { // Claude then resumes with the last one
		a = a.without("--model")
	}
	return a
}

// sameModel reports whether a flag's value, which may be an alias or a provider's name, still says more than a reply's.
func sameModel(flag, replied string) bool {
	flag, _, _ = strings.Cut(strings.ToLower(flag), "[")
	return flag == "opusplan" || strings.Contains(replied, flag) || strings.Contains(flag, replied)
}

// FinalMode reads the transcript, where alone Claude tells of a switch, and only as it ends cleanly.
func (Agent) FinalMode(transcript string, args []string, known string) string {
	mode := readChoices(transcript).Mode
	if mode != known && !parseArgs(args).permits(mode) {
		return ""
	}
	return mode
}

// lastChoices are the last that the user made. Where the mode cannot be known it is the least, never one with more permission.
func lastChoices(l agent.Launch, args arguments, transcript string) choices {
	last := readChoices(transcript)
	if !args.permits(last.Mode) {
		last.Mode = ""
	}
	last.Mode, last.Effort = cmp.Or(l.Mode, last.Mode), l.Effort
	if l.ModeSwitched {
		last.Mode = leastMode
	}
	return last
}
