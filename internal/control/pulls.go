package control

import (
	"context"
	"net/http"

	"perch/internal/actions"
	"perch/internal/pulls"
	"perch/sessions/keeper"
)

// The calls about a prompt that was held on its way to the wrong session.
const (
	SendThere   Method[pulls.Held, keeper.Delivery] = "send-there"
	SendHere    Method[pulls.Held, keeper.Delivery] = "send-here"
	DismissHeld Method[pulls.Held, None]            = "dismiss-held"
)

func routeHeld(mux *http.ServeMux, a *actions.Actions) {
	handle(mux, SendThere, a.SendThere)
	handle(mux, SendHere, a.SendHere)
	handle(mux, DismissHeld, func(_ context.Context, held pulls.Held) (None, error) { a.DismissHeld(held); return None{}, nil })
}
