package sessions

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/persist"
	"perch/sessions/keeper"
)

// liveKeepers finds them by their locks, and so even when the list cannot be read.
func liveKeepers(home persist.Home) (live []keeper.Address) {
	entries, _ := os.ReadDir(filepath.Join(home.State, "keepers")) // a new home has none
	for _, entry := range entries {
		id, isLock := strings.CutSuffix(entry.Name(), ".lock")
		if address := (keeper.Address{Home: home, ID: id}); isLock && address.Alive() {
			live = append(live, address)
		}
	}
	return live
}

// Running returns the sessions that have a keeper, with what is saved of them. It needs no app, and changes nothing.
func Running(home persist.Home) (running []Session) {
	var records []record
	for _, name := range []string{listName, interimName} {
		content, _ := savedFile(home, name).Read() // its sessions then go by their ids
		records = append(records, content.Sessions...)
	}
	for _, address := range liveKeepers(home) {
		r := record{ID: ID(address.ID), Name: address.ID}
		if i := slices.IndexFunc(records, func(saved record) bool { return saved.ID == r.ID }); i >= 0 {
			r = records[i]
		}
		running = append(running, (&entry{record: r}).session())
	}
	return running
}
