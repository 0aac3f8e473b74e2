package control

import (
	"net/http"

	"perch/internal/actions"
)

func routeChanges(*http.ServeMux, *actions.Actions) {}
