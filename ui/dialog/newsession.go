package dialog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/drafts"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

// NewSession is the window that asks for a task and starts a session on it.
type NewSession struct {
	App      fyne.App
	Machine  *api.Client
	Home     string
	Settings latest.Reader[settings.Settings]
	Drafts   *drafts.Store
	Async    kit.Async
	// After is the wall clock unless it is set.
	After kit.After

	// Remember saves the user's choices.
	Remember func(settings.NewSession)
	// Started is notified of a session as soon as it has a tile.
	Started func(sessions.ID)
	Browse  func(machine string, recent []string, chosen func(dir string))
	// EditWorkspace shows the form of a workspace, which has no ID if it is to be added.
	EditWorkspace func(workspace.Workspace)

	open *taskWindow
}

// Show opens the window or raises it. Given no place, it offers the last one.
// A place with no checkout gets the one that was last chosen for it.
func (n *NewSession) Show(ctx context.Context, place settings.Place) {
	if n.open == nil {
		n.open = newTaskWindow(ctx, n)
	} else {
		native.Raise(n.open.window)
	}
	if place != (settings.Place{}) {
		n.open.choosePlace(place)
	}
}

type taskWindow struct {
	*NewSession
	ctx context.Context

	// chosen has place first, once the user has chosen one.
	chosen settings.NewSession
	place  settings.Place
	// recent are the recent folders. Once checked, only those that exist are left.
	recent  []string
	checked bool
	planner planner
	// picked is the agent that the user has chosen in this window, whatever the workspace says.
	picked agent.Kind
	// entered says that the user has asked to start, before the plan was known.
	entered  bool
	starting bool
	failure  error

	window                                            fyne.Window
	content                                           *fyne.Container
	task                                              *kit.Field
	places, checkouts, agents, models, modes, resumes *kit.Dropdown
	summary                                           *summary
	chords                                            kit.Commands
}

func newTaskWindow(ctx context.Context, n *NewSession) *taskWindow {
	saved := n.Settings.Get()
	w := &taskWindow{NewSession: n, ctx: ctx, chosen: saved.NewSession, recent: saved.RecentFolders, window: n.App.NewWindow("New session")}
	w.planner.timer.After = n.After
	w.addTask()
	w.places = w.newDropdown("Type part of a name, or a path", w.findPlaces)
	w.checkouts = w.newDropdown("Type a branch to find, or to create", w.findCheckouts)
	w.agents = w.newDropdown("", w.findAgents)
	w.models = w.newDropdown("", w.presetFinder(w.modelChoice))
	w.modes = w.newDropdown("", w.presetFinder(w.modeChoice))
	w.resumes = w.newDropdown("Type part of a title", w.conversationFinder())
	w.resumes.SetLabel("Past conversations")
	w.summary = newSummary(w.editWorkspace)
	w.bindKeys()
	w.layOut()
	native.OnClosed(w.window, func() {
		n.open = nil
		w.planner.timer.Stop()
	})

	w.draw()
	show(w.window, w.content, fyne.NewSize(680, 340))
	w.focusTask()
	w.task.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown}) // to the end of a draft
	w.checkRecent()
	native.WatchFocus(w.window, func(focused bool) {
		if focused && w.planner.known { // a workspace or a branch may have changed meanwhile
			w.setPlace(w.place)
		}
	})
	return w
}

func (w *taskWindow) closed() bool { return w.open != w }

func (w *taskWindow) addTask() {
	w.task = kit.NewField("Describe the task, or leave this empty to open the prompt")
	w.task.MultiLine, w.task.Wrapping, w.task.PassesTab = true, fyne.TextWrapWord, true
	w.task.OnKey = func(key fyne.KeyName) bool {
		newLine := kit.IsEnter(key) && kit.ShiftHeld()
		return !newLine && w.typedKey(key)
	}
	w.task.OnChord = func(key fyne.KeyName) { w.chords.PressInField(key) }
	form.KeepText(w.Drafts, drafts.Key{Form: "new session"}, w.task)
	keep := w.task.OnChanged
	w.task.OnChanged = func(text string) {
		keep(text)
		w.followTask()
	}
}

func (w *taskWindow) newDropdown(search string, find func(string, func(kit.Found))) *kit.Dropdown {
	d := kit.NewDropdown()
	d.Search, d.Find, d.OnKey, d.OnClosed = search, find, w.typedKey, w.focusTask
	return d
}

func (w *taskWindow) focusTask() { w.window.Canvas().Focus(w.task) }

func (w *taskWindow) drop(d *kit.Dropdown) {
	if c := w.window.Canvas(); d.Visible() && c.Overlays().Top() == nil {
		c.Focus(d)
		d.OpenOn(c)
	}
}

func (w *taskWindow) bindKeys() {
	c := w.window.Canvas()
	for key, run := range map[fyne.KeyName]func(){
		fyne.KeyO: func() { w.drop(w.places) }, fyne.KeyB: func() { w.drop(w.checkouts) },
		fyne.KeyR: func() { w.drop(w.resumes) }, fyne.KeyE: w.editWorkspace,
	} {
		w.chords = append(w.chords, kit.Command{Chords: kit.On(key), Run: run})
		c.AddShortcut(kit.Chord(key), func(fyne.Shortcut) { run() })
	}
	// A click on anything else takes the keyboard from the task.
	c.SetOnTypedKey(func(e *fyne.KeyEvent) {
		w.focusTask()
		w.task.TypedKey(e)
	})
	c.SetOnTypedRune(func(r rune) {
		w.focusTask()
		w.task.TypedRune(r)
	})
}

func (w *taskWindow) typedKey(key fyne.KeyName) bool {
	switch {
	case kit.IsEnter(key):
		w.enter()
	case key == fyne.KeyEscape:
		w.window.Close()
	default:
		return false
	}
	return true
}

func (w *taskWindow) layOut() {
	const gap, top = 6, 50
	heading := kit.NewText("What should it do?", kit.Font{Size: 15, Bold: true}, kit.Ink)
	hint := kit.NewText("Enter starts · Shift+Enter for a new line · Esc keeps the text", kit.Font{Size: kit.ChipSize}, kit.Muted)
	start := kit.NewButton("Start", w.enter)
	start.SetPrimary(true)
	w.content = kit.Panel(func(size fyne.Size) {
		width, foot := size.Width-2*margin, size.Height-margin-kit.ButtonHeight
		lists := w.summary.placeAbove(foot-gap, width) - 10 - kit.ButtonHeight
		kit.Put(heading, margin, margin, width, 22)
		kit.Put(w.task, margin, top, width, lists-12-top)

		// The two whose labels may be long share what the others leave.
		room := width - gap
		for _, d := range []*kit.Dropdown{w.agents, w.models, w.modes} {
			if d.Visible() {
				room -= d.Width() + gap
			}
		}
		place := min(w.places.Width(), max(room-w.checkouts.Width(), room/2))
		widths, x := []float32{place, min(w.checkouts.Width(), room-place), w.agents.Width(), w.models.Width(), w.modes.Width()}, float32(margin)
		for i, d := range []*kit.Dropdown{w.places, w.checkouts, w.agents, w.models, w.modes} {
			if d.Visible() {
				kit.Put(d, x, lists, widths[i], kit.ButtonHeight)
				x += widths[i] + gap
			}
		}

		left := placeButtons(size, start) - 8 - w.resumes.Width()
		kit.Put(w.resumes, left, foot, w.resumes.Width(), kit.ButtonHeight)
		kit.Put(hint, margin, foot, left-margin-gap, kit.ButtonHeight)
	}, append(w.summary.parts(), heading, w.task, w.places, w.checkouts, w.agents, w.models, w.modes, w.resumes, hint, start)...)
}

// draw shows the choices, and what they would do.
func (w *taskWindow) draw() {
	w.places.SetLabel(w.placeLabel())
	w.checkouts.SetLabel(w.checkoutLabel())
	w.checkouts.Hidden = w.outsideRepository() || w.checked && w.place.Dir == ""
	w.agents.SetLabel(present.AgentName(w.agent()))
	w.agents.Hidden = len(w.planner.plan.Agents) < 2 && present.OtherAgent(w.agent()) == ""
	w.models.Hidden = len(w.modelChoice().presets) == 1
	w.models.SetLabel(w.modelChoice().current().Label)
	w.modes.SetLabel(w.modeChoice().current().Label)
	w.summary.set(w.preview())
	w.content.Layout.Layout(nil, w.content.Size())
	canvas.Refresh(w.content)
}

// remember saves the choices as they are now.
func (w *taskWindow) remember() {
	if w.place.Dir != "" {
		w.chosen = w.chosen.With(w.place)
	}
	w.Remember(w.chosen)
}

// enter starts the task as soon as it is known where.
func (w *taskWindow) enter() {
	switch {
	case w.starting:
	case w.checked && w.place.Dir == "":
		w.drop(w.places)
	case !w.planner.known:
		w.entered = true
	case w.planner.err != nil && w.place.Checkout.Dir != w.place.Dir:
		w.entered = true
		w.plan() // the cause may have been fixed
	default:
		w.startTask()
	}
}

func (w *taskWindow) startTask() {
	typed, checkout := w.task.Text, w.checkout()
	start := service.Start{Workspace: w.place.Workspace, Background: true, Spec: sessions.Spec{
		Dir: cmp.Or(checkout.Dir, w.place.Dir), Prompt: strings.TrimSpace(typed), Kind: w.agent(),
		Args: slices.Concat(w.modelChoice().current().Args, w.modeChoice().current().Args),
	}}
	if checkout.Dir == "" {
		start.Worktree, start.NewWorktree = worktree.Request{Branch: checkout.Branch, Base: checkout.Base}, checkout.Branch == ""
	}
	w.start(start, func() {
		// Another branch or its checkout is for one task only.
		if checkout.Branch != "" || checkout.Dir != "" && checkout.Dir != w.place.Dir {
			w.place.Checkout = settings.Checkout{}
		}
		w.remember()
		if w.task.Text == typed {
			w.task.SetText("")
		}
	})
}

// start keeps the window open until the tile is there, so that a failure loses nothing.
func (w *taskWindow) start(request service.Start, accepted func()) {
	w.starting = true
	client := w.folders().machine
	w.Async(func() func() {
		s, err := api.New.Call(w.ctx, client, request)
		return func() {
			w.starting = false
			if err != nil {
				w.Show(w.ctx, settings.Place{}) // again, if it was closed meanwhile
				w.open.failure = err
				w.open.draw()
				return
			}
			if w.open == nil || w.open == w { // else the draft and the choices are a later window's
				accepted()
			}
			if !w.closed() {
				w.window.Close()
			}
			w.Started(s.ID)
		}
	})
}
