package control

import (
	"net/http"

	"perch/internal/actions"
)

func routeGitHub(*http.ServeMux, *actions.Actions) {}
