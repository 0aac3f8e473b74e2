// Onsocket runs Perch's windows in a process of their own, as a client of the home's app.
package main

import (
	"context"
	"log"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/feature/drafts"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/persist"
	"perch/ui"
)

func main() {
	home, err := persist.FindHome()
	if err != nil {
		log.Fatal(err)
	}
	machine := api.OnSocket(home)
	watching, err := machine.Watch(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	desktop := app.Desktop{Machine: machine, Settings: settings.NewStore(home), Drafts: &drafts.Store{}, Placements: placement.NewStore(home), Ready: func() {}}
	if err := ui.Run(watching, desktop); err != nil {
		log.Fatal(err)
	}
}
