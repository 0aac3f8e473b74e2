package claude

import "perch/sessions/agent"

// Models are aliases, which Claude resolves to the newest model of each family.
func (Agent) Models() []agent.Preset {
	const flag = "--model"
	return []agent.Preset{
		preset(flag, "fable", "Fable", ""),
		preset(flag, "opus", "Opus", ""),
		preset(flag, "sonnet", "Sonnet", ""),
		preset(flag, "haiku", "Haiku", ""),
	}
}

// Modes leave out the one that skips every check, which a stray click must not turn on.
func (Agent) Modes() []agent.Preset {
	return []agent.Preset{
		preset(modeFlag, leastMode, "Plan first", "changes nothing until you agree"),
		preset(modeFlag, "default", "Ask each time", "before edits and commands"),
		preset(modeFlag, "acceptEdits", "Accept edits", "still asks before commands"),
		preset(modeFlag, "auto", "Auto mode", "Claude judges what is safe"),
	}
}

func preset(flag, value, label, detail string) agent.Preset {
	return agent.Preset{ID: value, Label: label, Detail: detail, Args: []string{flag, value}}
}
