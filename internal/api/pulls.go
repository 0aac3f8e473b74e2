package api

import (
	"context"
	"net/http"

	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions/keeper"
)

// The calls about a prompt that was held on its way to the wrong session.
const (
	SendThere   Method[pullowner.Held, keeper.Delivery] = "send-there"
	SendHere    Method[pullowner.Held, keeper.Delivery] = "send-here"
	DismissHeld Method[pullowner.Held, None]            = "dismiss-held"
)

func routeHeld(mux *http.ServeMux, a *service.Actions) {
	handle(mux, SendThere, a.SendThere)
	handle(mux, SendHere, a.SendHere)
	handle(mux, DismissHeld, func(_ context.Context, held pullowner.Held) (None, error) { a.DismissHeld(held); return None{}, nil })
}
