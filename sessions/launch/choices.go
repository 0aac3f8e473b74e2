package launch

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"perch/persist"
)

// Permission modes, as hooks and transcripts spell them.
const (
	// LeastMode lets Claude change nothing.
	LeastMode  = "plan"
	bypassMode = "bypassPermissions"
)

const (
	modeFlag        = "--permission-mode"
	bypassFlag      = "--dangerously-skip-permissions"
	allowBypassFlag = "--allow-dangerously-skip-permissions"
)

// Choices are what the user can change in a session, and flags give only the starting values of. Each is empty if unknown.
type Choices struct{ Mode, Model, Effort string }

// ReadChoices returns the last ones near the end of a transcript.
func ReadChoices(transcript string) (last Choices) {
	const tailSize = 1 << 20
	file, err := persist.Open(transcript)
	if err != nil {
		return last
	}
	defer file.Close()
	_, _ = file.Seek(-tailSize, io.SeekEnd) // a shorter one is read from its start
	tail, _ := io.ReadAll(io.LimitReader(file, 2*tailSize))
	for text := range bytes.Lines(tail) {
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
	}
	return last
}

// Permits reports whether a session with these arguments could have been switched to a mode.
// Its agent can write to the transcript, which must be no way to more permission.
func (a Args) Permits(mode string) bool { return mode != bypassMode || a.mayBypass() }

func (a Args) mayBypass() bool {
	return a.has(bypassFlag) || a.has(allowBypassFlag) || a.value(modeFlag) == bypassMode
}

// Keeping returns the arguments with the last choices in place of the starting values.
func (a Args) Keeping(last Choices) Args {
	if last.Mode != "" {
		if a.mayBypass() { // the other flag would overrule the mode
			a = a.without(bypassFlag, allowBypassFlag).with(allowBypassFlag, allowBypassFlag)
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
