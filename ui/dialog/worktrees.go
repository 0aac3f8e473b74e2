package dialog

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/machine"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

// Worktrees shows the worktrees that Perch made, in a window for each workspace.
type Worktrees struct {
	App     fyne.App
	Machine *api.Client
	Home    string
	Async   kit.Async

	Open       func(sessions.ID)
	NewSession func(settings.Place)
	// Remove asks first if anything would be lost. It tells busy when the removal begins and ends.
	Remove func(w service.WorktreeDetails, busy func(bool))

	open map[workspace.ID]*worktreesWindow
}

// Show opens or raises the window of a workspace's worktrees, or with no id, of all.
func (t *Worktrees) Show(ctx context.Context, id workspace.ID) {
	if earlier := t.open[id]; earlier != nil {
		native.Raise(earlier.window)
		return
	}
	title := "Worktrees"
	if own, err := t.Machine.Workspace(string(id)); id != "" && err == nil {
		title += " of " + own.Name
	}
	ctx, stop := context.WithCancel(ctx)
	w := &worktreesWindow{Worktrees: t, ctx: ctx, workspace: id, window: t.App.NewWindow(title), removing: map[worktree.ID]bool{}}
	if t.open == nil {
		t.open = map[workspace.ID]*worktreesWindow{}
	}
	t.open[id] = w
	native.OnClosed(w.window, func() {
		delete(t.open, id)
		stop()
	})
	w.layOut()
	w.draw()
	show(w.window, w.content, fyne.NewSize(620, 460))
	w.read()
	native.WatchFocus(w.window, func(focused bool) {
		if focused && w.loaded { // files may have changed meanwhile
			w.read()
		}
	})
	w.follow()
}

type worktreesWindow struct {
	*Worktrees
	ctx       context.Context
	workspace workspace.ID

	trees  []service.WorktreeDetails
	err    error
	loaded bool
	// reading says that git is running, and outdated that it must run again afterwards.
	reading, outdated bool
	removing          map[worktree.ID]bool
	current           int

	window              fyne.Window
	content             *fyne.Container
	list                *cardlist.List
	empty               *kit.EmptyState
	status              *message
	goTo, start, remove *kit.Button
}

// follow reads the list again when a worktree comes, goes or is left by its last session.
func (w *worktreesWindow) follow() {
	trees, unused := w.Machine.Worktrees.Changed(), w.Machine.UnusedWorktrees.Changed()
	go func() {
		select {
		case <-w.ctx.Done():
			return
		case <-trees:
		case <-unused:
		}
		kit.Do(func() {
			w.follow()
			w.read()
		})
	}()
}

func (w *worktreesWindow) read() {
	if w.outdated = w.reading; w.reading {
		return
	}
	w.reading = true
	w.Async(func() func() {
		all, err := w.fetch()
		return func() {
			if w.ctx.Err() != nil {
				return
			}
			was, _ := w.selected()
			w.trees = slices.DeleteFunc(all, func(t service.WorktreeDetails) bool { return w.workspace != "" && t.WorkspaceID != w.workspace })
			if i := slices.IndexFunc(w.trees, func(t service.WorktreeDetails) bool { return t.ID == was.ID }); i >= 0 {
				w.current = i
			}
			w.err, w.loaded, w.reading = err, true, false
			w.draw()
			if w.outdated {
				w.read()
			}
		}
	})
}

// fetch asks the workspace's machine, or with no workspace, all that can be reached. It is not for the UI thread.
func (w *worktreesWindow) fetch() ([]service.WorktreeDetails, error) {
	all, err := api.Worktrees.Call(w.ctx, w.Machine.On(qualified.Machine(w.workspace)))
	for _, m := range w.Machine.Machines.Get() {
		if w.workspace == "" && m.State == machine.Connected {
			theirs, failure := api.Worktrees.Call(w.ctx, w.Machine.On(m.Name))
			all, err = append(all, theirs...), cmp.Or(err, failure)
		}
	}
	return all, err
}

func (w *worktreesWindow) selected() (service.WorktreeDetails, bool) {
	if w.current >= len(w.trees) {
		return service.WorktreeDetails{}, false
	}
	return w.trees[w.current], true
}

func (w *worktreesWindow) layOut() {
	heading := kit.NewText(w.window.Title(), kit.Font{Size: 15, Bold: true}, kit.Ink)
	keys := kit.NewText("Enter opens · Delete removes", kit.Font{Size: kit.ChipSize}, kit.Muted)
	w.list, w.empty, w.status = cardlist.New(), kit.NewEmptyState(), newMessage()
	w.list.OnClick, w.list.OnOpen = w.point, func(int) { w.enter() }
	w.goTo, w.start, w.remove = kit.NewButton("Go to session", w.enter), kit.NewButton("New session here…", w.enter), kit.NewButton("Remove", w.askToRemove)
	w.goTo.SetPrimary(true)
	w.start.SetPrimary(true)
	w.content = kit.Panel(func(size fyne.Size) {
		const top = 50
		width, foot := size.Width-2*margin, size.Height-margin-kit.ButtonHeight
		bottom := w.status.placeAbove(foot-fieldGap, width) - fieldGap
		kit.Put(heading, margin, margin, width, 22)
		kit.Put(w.list, margin, top, width+cardlist.Gutter, bottom-top)
		kit.Put(w.empty.Container, 0, top, size.Width, size.Height-top)
		placeButtons(size, w.goTo)
		kit.Put(keys, margin, foot, placeButtons(size, w.remove, w.start)-margin-fieldGap, kit.ButtonHeight)
		keys.Hidden = len(w.trees) == 0
	}, heading, w.list, w.empty.Container, w.status.panel, keys, w.remove, w.goTo, w.start)
	w.window.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { w.typedKey(e.Name) })
}

func (w *worktreesWindow) draw() {
	w.current = max(min(w.current, len(w.trees)-1), 0)
	t, found := w.selected()
	used := len(t.Sessions) > 0
	w.list.SetCards(len(w.trees), w.card)
	w.list.Select(w.current)
	w.list.Hidden, w.empty.Hidden = !found, found
	w.goTo.Hidden, w.start.Hidden, w.remove.Hidden = !used, !found || used, !w.removable()
	w.status.set(present.Folder(t.Dir, w.Home), kit.Muted)
	switch {
	case !w.loaded:
		w.empty.Set(glyph.None, "Reading the worktrees…", "")
	case w.err != nil:
		w.empty.Set(glyph.Warning, "The worktrees cannot be read", plain.Sentence(w.err.Error()), kit.Command{Label: "Retry", Run: w.read})
	default:
		w.empty.Set(glyph.Branch, "No worktrees", "A new session in a repository gets one of its own.", kit.Command{
			Label: "New session…", Run: func() { w.NewSession(settings.Place{Workspace: string(w.workspace)}) },
		})
	}
	if w.err != nil && found {
		w.status.set(plain.Sentence(w.err.Error()), kit.Failed)
	}
	w.content.Layout.Layout(nil, w.content.Size())
	canvas.Refresh(w.content)
}

func (w *worktreesWindow) card(i int) cardlist.Card {
	t := w.trees[i]
	card := cardlist.Card{Title: qualified.Join(plain.Line(t.Branch, longestBranch), qualified.Machine(t.ID)), Detail: present.RemovalOutcome(t), HasError: t.Error != "", Bar: kit.Clear}
	if w.removing[t.ID] {
		card.Detail, card.Faded = "Removing…", true
	}
	if names := quotedNames(w.Machine.Sessions.Get(), t.Sessions); len(names) > 0 {
		card.Detail = "In use by " + firstAndCount(names) + ". " + card.Detail
	}
	return card
}

func (w *worktreesWindow) point(i int) {
	w.current = i
	w.draw()
	w.list.ScrollTo(w.current)
}

func (w *worktreesWindow) typedKey(key fyne.KeyName) {
	switch {
	case key == fyne.KeyEscape:
		w.window.Close()
	case len(w.trees) == 0:
		w.empty.TypedKey(key)
	case kit.IsEnter(key):
		w.enter()
	case key == fyne.KeyDelete:
		w.askToRemove()
	default:
		if to, moves := w.list.Step(w.current, key); moves {
			w.point(to)
		}
	}
}

// enter goes to the selected worktree's session, or offers to start one there.
func (w *worktreesWindow) enter() {
	switch t, _ := w.selected(); {
	case len(t.Sessions) > 0:
		w.Open(t.Sessions[0])
	case !w.removing[t.ID]:
		w.NewSession(settings.Place{Machine: qualified.Machine(t.ID), Workspace: string(t.WorkspaceID), Dir: t.Source, Checkout: settings.Checkout{Dir: t.Dir}})
	}
}

func (w *worktreesWindow) removable() bool {
	t, found := w.selected()
	return found && len(t.Sessions) == 0 && t.Error == "" && !w.removing[t.ID]
}

func (w *worktreesWindow) askToRemove() {
	if !w.removable() {
		return
	}
	t, _ := w.selected()
	w.Remove(t, func(busy bool) {
		w.removing[t.ID] = busy
		w.draw()
		if !busy {
			w.read()
		}
	})
}
