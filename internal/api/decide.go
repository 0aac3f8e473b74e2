package api

import (
	"context"
	"errors"
	"net/http"

	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/sessions/keeper"
)

// The calls about requests and prompts.
const (
	Show       Method[Item, decision.Request]       = "show"
	Answer     Method[Answering, None]              = "answer"
	Send       Method[Sending, keeper.Delivery]     = "send"
	Broadcast  Method[Broadcasting, []service.Sent] = "broadcast"
	SendShell  Method[Broadcasting, []service.Sent] = "send-shell"
	SendAnyway Method[Item, None]                   = "send-anyway"
	CancelSend Method[Item, None]                   = "cancel-send"
)

// Item is one of a session's requests or queued prompts.
type Item struct {
	Session sessions.ID `json:"session"`
	ID      string      `json:"id"`
}

// Answering is the request of Answer.
type Answering struct {
	Request Item            `json:"request"`
	Answer  decision.Answer `json:"answer"`
}

// Sending is the request of Send.
type Sending struct {
	Session sessions.ID `json:"session"`
	Text    string      `json:"text"`
}

// Broadcasting is the request of Broadcast and SendShell.
type Broadcasting struct {
	Sessions []sessions.ID `json:"sessions"`
	Text     string        `json:"text"`
}

func routeDecisions(mux *http.ServeMux, a *service.Actions) {
	handle(mux, Show, func(ctx context.Context, r Item) (decision.Request, error) { return a.Request(ctx, r.Session, r.ID) })
	handle(mux, Answer, func(ctx context.Context, r Answering) (None, error) {
		return None{}, a.Answer(ctx, r.Request.Session, r.Request.ID, r.Answer)
	})
	handle(mux, Send, func(ctx context.Context, s Sending) (keeper.Delivery, error) {
		delivery, err := a.Send(ctx, s.Session, s.Text)
		if errors.Is(err, keeper.ErrBlocked) { // an error would lose the outcome
			err = nil
		}
		return delivery, err
	})
	handle(mux, SendShell, func(ctx context.Context, b Broadcasting) ([]service.Sent, error) {
		return a.SendShell(ctx, b.Sessions, b.Text), nil
	})
	handle(mux, Broadcast, func(ctx context.Context, b Broadcasting) ([]service.Sent, error) {
		return a.Broadcast(ctx, b.Sessions, b.Text), nil
	})
	handle(mux, SendAnyway, func(ctx context.Context, q Item) (None, error) { return None{}, a.SendAnyway(ctx, q.Session, q.ID) })
	handle(mux, CancelSend, func(ctx context.Context, q Item) (None, error) { return None{}, a.CancelSend(ctx, q.Session, q.ID) })
}
