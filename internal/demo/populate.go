package demo

import (
	"context"

	"perch/internal/api"
	"perch/internal/demo/fixtures"
	"perch/internal/feature/board"
	"perch/internal/feature/prompts"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
)

// populate gives the running app a project's workspace, cards, prompts and sessions, as a user's commands would.
func (s scratch) populate(ctx context.Context, p fixtures.Project) error {
	home := s.home()
	// The name is how the hub says that it is a demo.
	w, err := api.AddWorkspace.Call(ctx, api.OnSocket(home), workspace.Workspace{Name: p.Name + " demo", Dir: s.path(p.Name)})
	if err != nil {
		return err
	}
	cards, saved := map[string]board.ID{}, map[string]prompts.ID{}
	for _, c := range p.Cards {
		card, err := board.Location{}.In(w.Dir).Add(board.Draft{Title: c.Title, Kind: c.Kind, Step: c.Step, Body: c.Body, FiledBy: c.FiledBy})
		if err != nil {
			return err
		}
		cards[c.Title] = card.ID
	}
	for _, prompt := range p.Prompts {
		prompt, err := api.SavePrompt.Call(ctx, api.OnSocket(home), prompts.Prompt{Name: prompt.Name, Text: prompt.Text, Schedule: prompt.Schedule, Workspace: string(w.ID)})
		if err != nil {
			return err
		}
		saved[prompt.Name] = prompt.ID
	}
	for _, scene := range p.Scenes {
		switch title := scene.Title; {
		case cards[title] != "":
			_, err = api.StartCard.Call(ctx, api.OnSocket(home), service.CardStart{Workspace: w.ID, Card: cards[title], Worktree: true})
		case saved[title] != "":
			_, err = api.RunNow.Call(ctx, api.OnSocket(home), saved[title])
		default:
			_, err = api.New.Call(ctx, api.OnSocket(home), service.Start{Workspace: string(w.ID), Spec: sessions.Spec{Name: title, Prompt: title}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
