package ui

import (
	"context"

	"perch/internal/actions"
	"perch/internal/latest"
	"perch/ui/present"
)

// gatherApp keeps app up to date from its several sources, until ctx ends.
func gatherApp(ctx context.Context, a *actions.Actions, app *latest.Value[present.App]) {
	for s := range a.Settings().Watch(ctx) {
		app.Set(present.App{DoNotDisturb: s.DoNotDisturb, Pill: !s.Pill.Hidden})
	}
}
