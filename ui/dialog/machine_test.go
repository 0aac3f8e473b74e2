package dialog

import (
	"context"

	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions/agent"
)

// machine lists real folders, and has past for their conversations.
func machine(past func(dir string) ([]agent.Conversation, error)) *api.Client {
	m := api.Unconnected()
	api.ListFolder.Handle(m, new(service.Folders).List)
	api.PastConversations.Handle(m, func(_ context.Context, dir string) ([]agent.Conversation, error) { return past(dir) })
	return m
}
