package dialog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// checkRecent drops the folders that have gone, and then offers the last place unless the user has chosen one.
func (w *taskWindow) checkRecent() {
	var dirs []string
	for _, p := range w.chosen.Places {
		dirs = append(dirs, p.Dir)
	}
	dirs = append(dirs, w.recent...)
	w.Async(func() func() {
		found, err := api.ListFolder.Call(w.ctx, w.Machine, service.FolderQuery{Parent: w.Home, Check: dirs})
		return func() {
			if err == nil {
				dirs = found.Folders
			}
			w.recent, w.checked = dirs, true
			if w.place.Dir == "" && !w.closed() {
				w.setPlace(w.lastPlace())
			}
		}
	})
}

// lastPlace is the one chosen last, or else where a session started last, or else the first workspace.
func (w *taskWindow) lastPlace() settings.Place {
	for _, p := range w.chosen.Places {
		if _, listed := w.workspaceOf(p); listed || slices.Contains(w.recent, p.Dir) {
			return p
		}
	}
	if len(w.recent) > 0 {
		return settings.Place{Dir: w.recent[0]}
	}
	if all := w.Machine.Workspaces.Get(); len(all) > 0 {
		return settings.Place{Workspace: string(all[0].ID)}
	}
	return settings.Place{}
}

// workspaceOf returns the workspace that a place names, or else the first that has its folder.
func (w *taskWindow) workspaceOf(p settings.Place) (workspace.Workspace, bool) {
	all := w.Machine.Workspaces.Get()
	i := slices.IndexFunc(all, func(own workspace.Workspace) bool { return string(own.ID) == p.Workspace })
	if i < 0 {
		i = slices.IndexFunc(all, func(own workspace.Workspace) bool { return own.Dir == p.Dir })
	}
	if i < 0 {
		return workspace.Workspace{Dir: p.Dir}, false
	}
	return all[i], true
}

// current returns a place as the workspaces have it now.
func (w *taskWindow) current(p settings.Place) settings.Place {
	own, _ := w.workspaceOf(p)
	if p.Checkout.Dir != "" && p.Checkout.Dir == p.Dir {
		p.Checkout.Dir = own.Dir
	}
	p.Workspace, p.Dir = string(own.ID), own.Dir
	return p
}

func (w *taskWindow) choosePlace(p settings.Place) {
	p = w.current(p)
	p.Checkout = cmp.Or(p.Checkout, w.chosen.CheckoutOf(p))
	w.failure = nil
	w.setPlace(p)
	w.remember()
}

func (w *taskWindow) setPlace(p settings.Place) {
	p = w.current(p)
	if !p.Is(w.place) {
		w.planner.forget()
	}
	w.place = p
	w.plan()
	w.draw()
	w.resumes.Update()
	if w.entered && p.Dir == "" {
		w.entered = false
		w.drop(w.places)
	}
}

func (w *taskWindow) placeLabel() string {
	switch own, listed := w.workspaceOf(w.place); {
	case listed:
		return own.Name
	case w.place.Dir == "":
		return "Choose a folder"
	}
	return folderName(w.place.Dir)
}

func (w *taskWindow) editWorkspace() {
	if own, _ := w.workspaceOf(w.place); own.Dir != "" {
		w.EditWorkspace(own)
	}
}

// findPlaces shows the workspaces and recent folders at once, and then what the disk has for the text.
func (w *taskWindow) findPlaces(text string, show func(kit.Found)) {
	text = strings.TrimSpace(text)
	known, dirs := w.knownPlaces()
	browse := kit.Option{Label: "Browse…", Shape: glyph.Search, Choose: w.browse}
	options := kit.Matching(known, text)
	if isPath(text) {
		options, dirs = nil, nil // the folder that is typed must come first
	}
	if text == "" {
		options = append(options, browse)
	}
	show(kit.Found{Options: options, Partial: true, Note: "Looking…"})
	w.Async(func() func() {
		found, note := w.searchFolders(text)
		return func() {
			for _, dir := range found {
				if !slices.Contains(dirs, dir) {
					options = append(slices.Clip(options), w.folderOption(dir, glyph.Folder))
				}
			}
			if text != "" {
				options = append(options, browse)
			}
			show(kit.Found{Options: options, Note: note})
		}
	})
}

// searchFolders completes a path, or finds repositories by name. It is not for the UI thread.
func (w *taskWindow) searchFolders(text string) (dirs []string, note string) {
	if !isPath(text) {
		dirs, err := api.FindRepositories.Call(w.ctx, w.Machine, text)
		if err != nil {
			note = "Repositories cannot be searched: " + err.Error()
		}
		return dirs, note
	}
	l := folders{home: w.Home, machine: w.Machine}.list(text)
	if l.typed != "" {
		dirs = append(dirs, l.typed)
	}
	for _, c := range l.choices {
		if c.kind == childFolder && c.dir != l.typed {
			dirs = append(dirs, c.dir)
		}
	}
	return dirs, l.emptyReason
}

// knownPlaces returns the workspaces and the recent folders, with the folders that they stand for.
func (w *taskWindow) knownPlaces() (options []kit.Option, dirs []string) {
	for _, own := range w.Machine.Workspaces.Get() {
		p, detail := settings.Place{Workspace: string(own.ID)}, present.Folder(own.Dir, w.Home)
		if !own.Account.IsZero() {
			detail = plain.Join(detail, own.Account.String())
		}
		options = append(options, kit.Option{
			Label: own.Name, Detail: detail, Shape: glyph.Folder, Current: p.Is(w.place), Choose: func() { w.choosePlace(p) },
		})
		dirs = append(dirs, own.Dir)
	}
	for _, dir := range append([]string{w.place.Dir}, w.recent...) {
		if dir != "" && !slices.Contains(dirs, dir) {
			options, dirs = append(options, w.folderOption(dir, glyph.Clock)), append(dirs, dir)
		}
	}
	return options, dirs
}

func (w *taskWindow) folderOption(dir string, shape glyph.Shape) kit.Option {
	return kit.Option{
		Label: folderName(dir), Detail: present.Folder(filepath.Dir(dir), w.Home), Shape: shape, Current: dir == w.place.Dir,
		Choose: func() { w.choosePlace(settings.Place{Dir: dir}) },
	}
}

func (w *taskWindow) browse() {
	w.Browse(w.Settings.Get().RecentFolders, func(dir string) { w.Show(w.ctx, settings.Place{Dir: dir}) })
}
