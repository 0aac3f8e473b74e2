package claude

import (
	"encoding/json"
	"fmt"

	"perch/sessions/agent"
	"perch/sessions/launch"
)

// options are what Command passes to Follow. An app and a keeper of different versions must agree on the keys.
type options struct {
	// Settings are the user's own, to which the hooks are added.
	Settings []byte   `json:"settings,omitempty"`
	Allowed  []string `json:"allowed,omitempty"`
	Writable []string `json:"writable,omitempty"`
	Launcher string   `json:"launcher"`
	// SessionFiles is the folder where Claude keeps <pid>.json.
	SessionFiles string `json:"session_files"`
	// StatusLine is nil for a session that has no plan limits.
	StatusLine *statusLine `json:"status_line,omitempty"`
}

// Command implements agent.Agent.
func (a Agent) Command(l agent.Launch) (agent.Command, error) {
	path, err := a.Find(l.Env)
	if err != nil {
		return agent.Command{}, fmt.Errorf("%w. %s", err, a.InstallAdvice())
	}
	args, settings, err := parseArgs(l.Args).takeSettings(l.Dir)
	if err != nil {
		return agent.Command{}, err
	}
	args, env, err := a.resume(l, args)
	if err != nil {
		return agent.Command{}, err
	}
	encoded, err := json.Marshal(options{
		Settings: settings, Allowed: l.Allowed, Writable: l.Writable, Launcher: l.Launcher, SessionFiles: sessionFiles(env), StatusLine: newStatusLine(env, l.Dir, args),
	})
	return agent.Command{
		Path: path, Args: append([]string{path}, args.words()...), Conversation: resumed(env, args, l.Dir), Options: encoded,
		// The left arrow would otherwise move the session into a daemon, out of the keeper's sight.
		Env: env.With("CLAUDE_CODE_DISABLE_AGENT_VIEW=1"),
	}, err
}

// resume returns the arguments and environment that carry on with l's conversation.
func (a Agent) resume(l agent.Launch, args arguments) (arguments, launch.Env, error) {
	if l.Conversation == "" {
		return args.keeping(lastChoices(l, args, "")), l.Env, nil
	}
	if path, found := a.FindTranscript(l.Env, l.Conversation, l.Transcript); found {
		return args.keeping(lastChoices(l, args, path)).resuming(l.Conversation), withHomeOf(l.Env, path), nil
	}
	if l.Blank {
		return args.afresh().keeping(lastChoices(l, args, "")), l.Env, nil
	}
	return args, l.Env, agent.ErrNoConversation
}
