package api

import (
	"context"
	"net/http"

	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/service"
	"perch/sessions"
)

// The calls about saved prompts. A string is one as the user named it.
const (
	Prompts      Method[None, []ListedPrompt]                  = "prompts"
	FindPrompt   Method[string, prompts.Prompt]                = "find-prompt"
	SavePrompt   Method[prompts.Prompt, prompts.Prompt]        = "save-prompt"
	RemovePrompt Method[prompts.ID, None]                      = "remove-prompt"
	StartPrompt  Method[service.PromptStart, sessions.Session] = "start-prompt"
	RunNow       Method[prompts.ID, schedule.Run]              = "run-now"
)

// ListedPrompt is a prompt in the result of Prompts.
type ListedPrompt struct {
	Prompt prompts.Prompt
	Record schedule.Record
	// Workspace is the name of its own, if that still exists.
	Workspace string
	// Fault is why its schedule cannot run, if it cannot.
	Fault string
}

func routePrompts(mux *http.ServeMux, a *service.Actions) {
	handle(mux, Prompts, func(context.Context, None) ([]ListedPrompt, error) {
		err := a.RereadPrompts()
		return listPrompts(a), err
	})
	handle(mux, FindPrompt, a.FindPromptAfresh)
	handle(mux, SavePrompt, a.SavePrompt)
	handle(mux, RemovePrompt, func(ctx context.Context, id prompts.ID) (None, error) { return None{}, a.RemovePrompt(ctx, id) })
	handle(mux, RunNow, a.RunNow)
	handle(mux, StartPrompt, starting(a, a.StartPrompt))
}

func listPrompts(a *service.Actions) (listed []ListedPrompt) {
	book := a.Schedules().Get()
	for _, p := range a.Prompts().Get() {
		w, _ := a.FindWorkspace(p.Workspace)
		item := ListedPrompt{Prompt: p, Record: book.Records[schedule.Job(p.ID)], Workspace: w.Name}
		if _, err := service.RuleOf(p); err != nil {
			item.Fault = err.Error()
		}
		listed = append(listed, item)
	}
	return listed
}
