package api

import (
	"context"
	"net/http"

	"perch/internal/service"
	"perch/internal/tool/git"
)

// Changes reads the changes in a session's checkout.
const Changes Method[Comparing, git.Changes] = "changes"

// Comparing is the request of Changes.
type Comparing struct {
	Session Ref       `json:"session"`
	Since   git.Since `json:"since"`
}

func routeChanges(mux *http.ServeMux, a *service.Actions) {
	handle(mux, Changes, func(ctx context.Context, c Comparing) (git.Changes, error) {
		s, err := a.Find(string(c.Session))
		if err != nil {
			return git.Changes{}, err
		}
		return a.Changes(ctx, s.ID, c.Since)
	})
}
