package api

import (
	"context"
	"net/http"

	"perch/internal/feature/update"
	"perch/internal/service"
)

// The calls about updates. The old version's command asks the new
// version's app how an update went, so About and UpdateState can never change.
const (
	UpdateState   Method[None, update.State] = "update-state"
	CheckUpdate   Method[None, update.State] = "check-update"
	InstallUpdate Method[None, None]         = "install-update"
)

func routeUpdates(mux *http.ServeMux, a *service.Actions) {
	handle(mux, UpdateState, func(context.Context, None) (update.State, error) { return a.Update().Get(), nil })
	handle(mux, CheckUpdate, func(ctx context.Context, _ None) (update.State, error) {
		a.CheckForUpdate(ctx)
		return a.Update().Get(), nil
	})
	handle(mux, InstallUpdate, func(ctx context.Context, _ None) (None, error) { return None{}, a.InstallUpdate(ctx) })
}
