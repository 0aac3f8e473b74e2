package sidebar

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/base/procid"
	"perch/internal/feature/browser"
	"perch/internal/feature/drafts"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
)

// screen is a 900 px desktop with a panel along the top.
func screen() image.Rectangle { return image.Rect(0, 33, 1600, 900) }

type fakeOverlay struct {
	rig    *rig
	window fyne.Window
	events native.Events
	shown  bool
	frame  image.Rectangle
	edge   native.Edge
}

func (o *fakeOverlay) Window() fyne.Window                  { return o.window }
func (o *fakeOverlay) Listen(events native.Events)          { o.events = events }
func (o *fakeOverlay) Hide()                                { o.shown = false }
func (o *fakeOverlay) Round(float32)                        {}
func (o *fakeOverlay) Frame() image.Rectangle               { return o.frame }
func (o *fakeOverlay) Reserve(edge native.Edge)             { o.edge = edge }
func (o *fakeOverlay) WorkArea(image.Point) image.Rectangle { return screen() }
func (o *fakeOverlay) Pointer() image.Point                 { return o.rig.pointer }
func (o *fakeOverlay) TakeKeyboard()                        { o.rig.giveKeyboard(o) }
func (o *fakeOverlay) ReturnKeyboard()                      { o.rig.giveKeyboard(nil) }

func (o *fakeOverlay) Show(frame func() image.Rectangle) {
	o.shown, o.frame = true, frame()
	o.window.Resize(fyne.NewSize(float32(o.frame.Dx()), float32(o.frame.Dy())))
}

// texts lists the lines that the overlay shows, from the top down.
func (o *fakeOverlay) texts() (lines []string) {
	for _, text := range visible[*kit.Text](o.window.Content()) {
		lines = append(lines, text.String())
	}
	return lines
}

func visible[T fyne.CanvasObject](o fyne.CanvasObject) (found []T) {
	if !o.Visible() {
		return nil
	}
	if match, ok := o.(T); ok {
		return []T{match}
	}
	for _, child := range children(o) {
		found = append(found, visible[T](child)...)
	}
	return found
}

func children(o fyne.CanvasObject) []fyne.CanvasObject {
	switch o := o.(type) {
	case *fyne.Container:
		return o.Objects
	case fyne.Widget:
		return test.WidgetRenderer(o).Objects()
	}
	return nil
}

// locate finds an object's place, which the test driver knows only in its newest window.
func locate(root, o fyne.CanvasObject) (at fyne.Position, found bool) {
	for _, child := range children(root) {
		if at, found := locate(child, o); found {
			return at.Add(root.Position()), true
		}
	}
	return o.Position(), root == o
}

// bounds is where a tile is on the screen.
func (r *rig) bounds(t *tile) image.Rectangle {
	at, _ := locate(r.content, t)
	return image.Rect(0, 0, int(t.Size().Width), int(t.Size().Height)).Add(image.Pt(int(at.X), int(at.Y))).Add(r.main.frame.Min)
}

type alarm struct {
	at  time.Time
	run func()
}

// rig is a sidebar on a made-up desktop, with a clock that moves only when told.
type rig struct {
	*Sidebar
	t                                    testing.TB
	main, menuPane, cardPane, reviewPane *fakeOverlay
	keyboard                             *fakeOverlay // nil while the user's editor has it
	pointer                              image.Point
	clock                                time.Time
	alarms                               []*alarm
	asked                                recorder
}

func newRig(t testing.TB, layout settings.Sidebar, list ...sessions.Session) *rig {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	r := &rig{t: t, clock: noon()}
	r.asked.fetching = map[string]func(decision.Request, error){}
	overlay := func() *fakeOverlay {
		o := &fakeOverlay{rig: r, window: app.NewWindow("")}
		o.window.SetPadded(false)
		return o
	}
	r.main, r.menuPane, r.cardPane, r.reviewPane = overlay(), overlay(), overlay(), overlay()
	r.Sidebar = New(Config{
		Commands: &r.asked, SessionTable: r.tableOf, Drafts: &drafts.Store{}, Window: r.main, Menu: r.menuPane, Card: r.cardPane, Review: r.reviewPane,
		After: r.after, Now: func() time.Time { return r.clock },
	})
	r.SetSettings(layout)
	if list != nil {
		r.SetSessions(list)
	}
	return r
}

func noon() time.Time { return time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC) }

func docked() settings.Sidebar { return settings.Default().Sidebar }

// some returns sessions named s0, s1 and so on.
func some(n int, state status.State) []sessions.Session {
	list := make([]sessions.Session, n)
	for i := range list {
		name := fmt.Sprint("s", i)
		list[i] = sessions.Session{ID: sessions.ID(name), Name: name, Dir: "/orchard", PID: 1, Status: status.Snapshot{State: state, Since: noon()}}
	}
	return list
}

func (r *rig) after(d time.Duration, f func()) func() {
	a := &alarm{r.clock.Add(d), f}
	r.alarms = append(r.alarms, a)
	return func() { r.alarms = slices.DeleteFunc(r.alarms, func(b *alarm) bool { return a == b }) }
}

// pass moves the clock on, and returns how many timers fired.
func (r *rig) pass(d time.Duration) (fired int) {
	end := r.clock.Add(d)
	for ; ; fired++ {
		slices.SortFunc(r.alarms, func(a, b *alarm) int { return a.at.Compare(b.at) })
		if len(r.alarms) == 0 || r.alarms[0].at.After(end) {
			r.clock = end
			return fired
		}
		next := r.alarms[0]
		r.alarms, r.clock = r.alarms[1:], next.at
		next.run()
	}
}

func (r *rig) giveKeyboard(to *fakeOverlay) {
	from := r.keyboard
	r.keyboard = to
	if from != nil && from != to {
		from.events.Keyboard(false)
	}
	if to != nil {
		to.events.Keyboard(true)
	}
}

func (r *rig) press(keys ...fyne.KeyName) {
	r.t.Helper()
	for _, key := range keys {
		if r.keyboard == nil {
			r.t.Fatalf("%s went to the user's editor", key)
		}
		c := r.keyboard.window.Canvas()
		if focused := c.Focused(); focused != nil {
			focused.TypedKey(&fyne.KeyEvent{Name: key})
		} else {
			c.OnTypedKey()(&fyne.KeyEvent{Name: key})
		}
	}
}

func (r *rig) tapAt(x, y float32) { test.TapCanvas(r.main.window.Canvas(), fyne.NewPos(x, y)) }

// inView names the tiles that can be seen whole, from the top down.
func (r *rig) inView() (names []string) {
	tiles := visible[*tile](r.content)
	slices.SortFunc(tiles, func(a, b *tile) int { return int(a.Position().Y - b.Position().Y) })
	for _, t := range tiles {
		if top := t.Position().Y - r.list.scroll.Offset.Y; top >= 0 && top+t.Size().Height <= r.list.scroll.Size().Height {
			names = append(names, t.name.String())
		}
	}
	return names
}

func (r *rig) want(what string, got []string, want ...string) {
	r.t.Helper()
	if !slices.Equal(got, want) {
		r.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// recorder notes the commands given.
type recorder struct {
	memory uint64
	log    []string
	saved  settings.Sidebar
	// fetching has the requests that were asked for, and fail reports the last answer or reply as lost.
	fetching map[string]func(decision.Request, error)
	fail     func()
}

func (c *recorder) note(format string, args ...any) {
	c.log = append(c.log, fmt.Sprintf(format, args...))
}
func (c *recorder) OpenWindow(id sessions.ID)                { c.note("window %s", id) }
func (c *recorder) OpenShell(id sessions.ID)                 { c.note("shell %s", id) }
func (c *recorder) Run(id sessions.ID)                       { c.note("run %s", id) }
func (c *recorder) Open(id sessions.ID)                      { c.note("open %s", id) }
func (c *recorder) Rename(id sessions.ID, name string)       { c.note("rename %s %s", id, name) }
func (c *recorder) Move(id sessions.ID, index int)           { c.note("move %s %d", id, index) }
func (c *recorder) CopyFirstPrompt(id sessions.ID)           { c.note("copy prompt %s", id) }
func (c *recorder) Restart(id sessions.ID)                   { c.note("restart %s", id) }
func (c *recorder) Close(id sessions.ID, _ func())           { c.note("close %s", id) }
func (c *recorder) NewSession()                              { c.note("new") }
func (c *recorder) Quit()                                    { c.note("quit") }
func (c *recorder) SaveSidebar(layout settings.Sidebar)      { c.saved = layout }
func (c *recorder) SetDoNotDisturb(on bool)                  { c.note("quiet %t", on) }
func (c *recorder) ShowPill(on bool)                         { c.note("pill %t", on) }
func (c *recorder) SendAnyway(id sessions.ID, queued string) { c.note("force %s %s", id, queued) }
func (c *recorder) CancelSend(id sessions.ID, queued string) { c.note("cancel %s %s", id, queued) }

func (c *recorder) Memory(_ sessions.ID, got func(uint64, error)) { got(c.memory, nil) }

func (c *recorder) Request(_ sessions.ID, request string, got func(decision.Request, error)) {
	c.fetching[request] = got
}

func (c *recorder) Answer(id sessions.ID, request string, a decision.Answer, failed func()) {
	c.fail = failed
	if a.Action == decision.Choose {
		c.note("%s %s %v", id, request, a.Choices)
	} else {
		c.note("%s", strings.TrimSpace(fmt.Sprint(id, " ", request, " ", a.Action, " ", a.Message)))
	}
}

func (c *recorder) Send(id sessions.ID, text string, failed func()) {
	c.fail = failed
	c.note("send %s %s", id, text)
}

func (c *recorder) Reopen(id sessions.ID)   { c.note("reopen %s", id) }
func (c *recorder) DismissReceipt()         { c.note("dismiss") }
func (c *recorder) ContinueAll()            { c.note("continue all") }
func (c *recorder) SetStartAtLogin(on bool) { c.note("login %t", on) }
func (c *recorder) CheckForUpdate()         { c.note("check") }
func (c *recorder) InstallUpdate()          { c.note("install") }

func (c *recorder) ShowHub()      { c.note("hub") }
func (c *recorder) ShowPalette()  { c.note("palette") }
func (c *recorder) ShowSettings() { c.note("settings") }
func (c *recorder) SignIn()       { c.note("sign in") }

func (c *recorder) NewSessionIn(id workspace.ID)               { c.note("new in %s", id) }
func (c *recorder) AddWorkspace()                              { c.note("add workspace") }
func (c *recorder) AddMachine()                                { c.note("add machine") }
func (c *recorder) ShowWorktrees(id workspace.ID)              { c.note("worktrees of %s", id) }
func (c *recorder) EditWorkspace(id workspace.ID)              { c.note("edit %s", id) }
func (c *recorder) RemoveWorkspace(id workspace.ID)            { c.note("remove %s", id) }
func (c *recorder) CollapseWorkspace(id workspace.ID, on bool) { c.note("collapse %s %t", id, on) }
func (c *recorder) RemoveWorktree(o service.WorktreeDetails) {
	c.note("remove %s %s", o.ID, o.Losses.Digest)
}
func (c *recorder) KeepWorktree(id worktree.ID) { c.note("keep %s", id) }

func (c *recorder) OpenLink(id sessions.ID, link string)       { c.note("link %s %s", id, link) }
func (c *recorder) RaiseTab(id sessions.ID, tab browser.TabID) { c.note("raise %s %d", id, tab) }
func (c *recorder) CloseTab(id sessions.ID, tab browser.TabID) { c.note("close %s %d", id, tab) }
func (c *recorder) CloseTabs(id sessions.ID)                   { c.note("close tabs %s", id) }
func (c *recorder) SendThere(h pullowner.HeldPrompt)           { c.note("there %s", h.Prompt) }
func (c *recorder) SendHere(h pullowner.HeldPrompt)            { c.note("here %s", h.Prompt) }
func (c *recorder) DismissHeld(h pullowner.HeldPrompt)         { c.note("dismiss %s", h.Prompt) }

func (c *recorder) PinTab(id sessions.ID, tab browser.TabID, on bool) {
	c.note("pin %s %d %t", id, tab, on)
}

func (c *recorder) Call(action api.Action[sessions.ID], id sessions.ID, _ string) {
	c.note("%s %s", action, id)
}

func (r *rig) tableOf(id sessions.ID) kit.Commands {
	state := api.Unconnected().State
	state.Sessions, state.Stats, state.Notes = latest.Of(r.sessions), latest.Of(r.stats), latest.Of(r.details.Notes)
	return palette.SessionTable(state, &r.asked, id)
}

func (c *recorder) TakeStep(id sessions.ID, step service.Step) { c.note("%s %s", step, id) }

func (c *recorder) CopyPath(id sessions.ID) { c.note("copy path %s", id) }

func (c *recorder) TakeOver(s service.OutsideSession) { c.note("take over %d", s.Process.PID) }
func (c *recorder) CancelTakeOver(p procid.ID)        { c.note("leave %d", p.PID) }
func (c *recorder) HideOutside()                      { c.note("hide outside") }
