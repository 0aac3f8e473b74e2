package service

import (
	"perch/sessions/agent/agents"
	"perch/sessions/agent/claude/transcript"
)

// PastConversations returns the newest of a folder's conversations that no session holds, newest first.
func (a *Actions) PastConversations(dir string) ([]transcript.Conversation, error) {
	var held []string
	for _, s := range a.Sessions().Get() {
		held = append(held, s.Status.Conversation)
	}
	return agents.Default().Past(a.config.Env(), dir, held)
}
