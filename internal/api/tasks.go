package api

import (
	"context"
	"net/http"

	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
)

// The calls about boards. Cards themselves are files, which commands read and write with no app.
const (
	StartCard  Method[service.CardStart, sessions.Session] = "start-card"
	PlaceBoard Method[Placing, Placed]                     = "place-board"
)

// Placing is the request of PlaceBoard.
type Placing struct {
	Workspace workspace.ID `json:"workspace"`
	Place     board.Place  `json:"place"`
	Bring     bool         `json:"bring,omitempty"`
}

// Placed is the reply of PlaceBoard.
type Placed struct {
	// Brought counts the cards that moved.
	Brought int `json:"brought,omitempty"`
}

func routeTasks(mux *http.ServeMux, a *service.Actions) {
	handle(mux, StartCard, starting(a, a.StartCard))
	handle(mux, PlaceBoard, func(_ context.Context, p Placing) (Placed, error) {
		brought, err := a.SetBoardPlace(p.Workspace, p.Place, p.Bring)
		return Placed{brought}, err
	})
}

// starting makes a call of an action that starts a session.
func starting[Request any](a *service.Actions, start func(context.Context, Request) (sessions.ID, error)) func(context.Context, Request) (sessions.Session, error) {
	return func(ctx context.Context, request Request) (sessions.Session, error) {
		id, err := start(ctx, request)
		if err != nil {
			return sessions.Session{}, err
		}
		return a.Find(string(id))
	}
}
