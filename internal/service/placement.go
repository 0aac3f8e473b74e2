package service

import "perch/internal/feature/placement"

// Placements returns where terminal windows were, from the back to the front. It never blocks.
func (a *Actions) Placements() []placement.Window { return a.config.Placements.Windows() }

// Place notes where a terminal window is. It never blocks.
func (a *Actions) Place(w placement.Window) { a.config.Placements.Put(w) }
