package dialog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/machine"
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
		if p.Machine == "" {
			dirs = append(dirs, p.Dir)
		}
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
		if _, listed := w.workspaceOf(p); listed || p.Machine == "" && slices.Contains(w.recent, p.Dir) || w.hasMachine(p.Machine) {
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
		i = slices.IndexFunc(all, func(own workspace.Workspace) bool { return own.Dir == p.Dir && qualified.Machine(own.ID) == p.Machine })
	}
	if i < 0 {
		return workspace.Workspace{ID: qualified.New[workspace.ID](p.Machine), Dir: p.Dir}, false
	}
	return all[i], true
}

// current returns a place as the workspaces have it now.
func (w *taskWindow) current(p settings.Place) settings.Place {
	own, listed := w.workspaceOf(p)
	if !listed {
		p.Workspace = ""
		return p
	}
	if p.Checkout.Dir != "" && p.Checkout.Dir == p.Dir {
		p.Checkout.Dir = own.Dir
	}
	p.Machine, p.Workspace, p.Dir = qualified.Machine(own.ID), string(own.ID), own.Dir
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
	return qualified.Join(folderName(w.place.Dir), w.place.Machine)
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
	browse := w.browseOptions()
	options := kit.Matching(known, text)
	if isPath(text) {
		options, dirs = nil, nil // the folder that is typed must come first
	}
	if text == "" {
		options = append(options, browse...)
	}
	show(kit.Found{Options: options, Partial: true, Note: "Looking…"})
	w.Async(func() func() {
		found, note := w.searchFolders(text)
		return func() {
			for _, dir := range found {
				if !slices.Contains(dirs, dir) {
					options = append(slices.Clip(options), w.folderOption(settings.Place{Dir: dir}, glyph.Folder))
				}
			}
			if text != "" {
				options = append(options, browse...)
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

// knownPlaces returns the workspaces and the recent folders, with the folders on this machine that they stand for.
func (w *taskWindow) knownPlaces() (options []kit.Option, dirs []string) {
	var places []settings.Place
	for _, own := range w.Machine.Workspaces.Get() {
		p := w.current(settings.Place{Workspace: string(own.ID)})
		detail := w.written(p.Machine, own.Dir)
		if !own.Account.IsZero() {
			detail = plain.Join(detail, own.Account.String())
		}
		options = append(options, kit.Option{
			Label: own.Name, Detail: detail, Shape: glyph.Folder, Current: p.Is(w.place), Choose: func() { w.choosePlace(p) },
		})
		places = append(places, settings.Place{Machine: p.Machine, Dir: p.Dir})
	}
	for _, p := range w.recentPlaces() {
		if p.Dir != "" && !slices.Contains(places, p) {
			options, places = append(options, w.folderOption(p, glyph.Clock)), append(places, p)
		}
	}
	for _, p := range places {
		if p.Machine == "" {
			dirs = append(dirs, p.Dir)
		}
	}
	return options, dirs
}

// recentPlaces are folders: the present one, this machine's recent ones, and those that were chosen on others.
func (w *taskWindow) recentPlaces() []settings.Place {
	places := []settings.Place{{Machine: w.place.Machine, Dir: w.place.Dir}}
	for _, dir := range w.recent {
		places = append(places, settings.Place{Dir: dir})
	}
	for _, p := range w.chosen.Places {
		if w.hasMachine(p.Machine) {
			places = append(places, settings.Place{Machine: p.Machine, Dir: p.Dir})
		}
	}
	return places
}

func (w *taskWindow) folderOption(p settings.Place, shape glyph.Shape) kit.Option {
	return kit.Option{
		Label: qualified.Join(folderName(p.Dir), p.Machine), Detail: w.written(p.Machine, filepath.Dir(p.Dir)), Shape: shape,
		Current: p.Machine == w.place.Machine && p.Dir == w.place.Dir, Choose: func() { w.choosePlace(p) },
	}
}

// browseOptions has one for each machine.
func (w *taskWindow) browseOptions() []kit.Option {
	on := func(machine string) func() {
		return func() {
			w.Browse(machine, w.Settings.Get().RecentFolders, func(dir string) { w.Show(w.ctx, settings.Place{Machine: machine, Dir: dir}) })
		}
	}
	options := []kit.Option{{Label: "Browse…", Shape: glyph.Search, Choose: on("")}}
	for _, m := range w.Machine.Machines.Get() {
		options = append(options, kit.Option{Label: "Browse on " + m.Name + "…", Detail: string(m.State), Shape: glyph.Server, Choose: on(m.Name)})
	}
	return options
}

func (w *taskWindow) hasMachine(name string) bool {
	_, err := machine.Find(w.Machine.Machines.Get(), name)
	return err == nil
}

// folders are those of the place's machine.
func (w *taskWindow) folders() folders {
	return folders{home: w.Home, machine: w.Machine}.on(w.place.Machine)
}

// written is a folder as the user would type it, after the name of its machine if that is another.
func (w *taskWindow) written(machine, dir string) string {
	text := present.Folder(dir, folders{home: w.Home, machine: w.Machine}.on(machine).home)
	return strings.TrimPrefix(machine+":", ":") + text
}
