package hub

import (
	"context"
	"fmt"
	"image"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/drafts"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/keeper"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/prompts"
	"perch/ui/terminal"
)

// A fixture is an open hub on sessions named by number, on a fake clock. It stands in for all around the hub.
type fixture struct {
	*testing.T
	*Hub
	queue    chan func()
	list     latest.Value[[]sessions.Session]
	settings latest.Value[settings.Settings]
	store    *workspace.Store
	free     image.Rectangle // beside the sidebar

	mu      sync.Mutex
	viewers []*viewer
	silent  bool // new viewers get no screen

	broadcasts []string
	results    []service.Sent
}

type (
	fakeCommands struct {
		Commands
		f *fixture
	}
	ownCommands struct{ Palette }
)

func (ownCommands) Table(from palette.Origin) kit.Commands { return from.Own }

func (f *fixture) attach(ctx context.Context, id sessions.ID) (terminal.Viewer, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	v := &viewer{ctx: ctx, id: id, output: make(chan keeper.Output, 2)}
	if !f.silent {
		v.sendScreen()
	}
	f.viewers = append(f.viewers, v)
	return v, nil
}

func (c fakeCommands) Broadcast(ids []sessions.ID, text string, done func([]service.Sent)) {
	c.f.broadcasts = append(c.f.broadcasts, fmt.Sprint(ids, " ", text))
	done(c.f.results)
}

type viewer struct {
	ctx    context.Context
	id     sessions.ID
	input  string
	size   keeper.Size
	output chan keeper.Output
}

func (v *viewer) sendScreen() {
	v.output <- keeper.Output{Fresh: true, Size: keeper.Size{Cols: 80, Rows: 24}}
	v.output <- keeper.Output{Data: []byte(v.id)}
}

func (v *viewer) Input(data []byte)       { v.input += string(data) }
func (v *viewer) Resize(size keeper.Size) { v.size = size }
func (*viewer) ClearScrollback()          {}
func (*viewer) Close() error              { return nil }

func (v *viewer) Read() (keeper.Output, error) {
	select {
	case out := <-v.output:
		return out, nil
	case <-v.ctx.Done():
		return keeper.Output{}, net.ErrClosed
	}
}

// threadedApp makes the test's goroutine the UI thread.
type (
	threadedApp struct {
		fyne.App
		driver fyne.Driver
	}
	threadedDriver struct {
		fyne.Driver
		queue chan func()
	}
)

func (a threadedApp) Driver() fyne.Driver                 { return a.driver }
func (d threadedDriver) DoFromGoroutine(f func(), _ bool) { d.queue <- f }

func withHub(t *testing.T, count int, body func(*fixture)) {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		f := &fixture{T: t, queue: make(chan func(), 1000), store: workspace.NewStore(persist.Home{Config: dir, State: dir})}
		fyne.SetCurrentApp(threadedApp{app, threadedDriver{app.Driver(), f.queue}})
		defer fyne.SetCurrentApp(app)
		f.settings.Set(settings.Default())
		var list []sessions.Session
		for i := 1; i <= count; i++ {
			list = append(list, sessions.Session{ID: sessions.ID(strconv.Itoa(i)), Name: "Task " + strconv.Itoa(i), PID: i})
		}
		f.list.Set(list)
		machine := api.Unconnected()
		machine.Sessions, machine.Workspaces, machine.Membership = &f.list, f.store.List(), f.store.Table()
		places := &placement.Store{}
		f.free = image.Rect(300, 0, 1540, 820)
		f.Hub = New(t.Context(), Config{
			App: app, State: machine.State, Settings: &f.settings, Commands: fakeCommands{f: f}, Palette: ownCommands{},
			Terminals: terminal.NewWindows(terminal.Config{
				App: app, Machine: machine, Attach: f.attach, Settings: settings.NewStore(persist.HomeAt(dir)), Placements: places,
				SessionTable: func(sessions.ID) kit.Commands { return nil },
			}),
			Placements: places, Space: func() image.Rectangle { return f.free },
			Prompts: &prompts.Shared{},
			Drafts:  &drafts.Store{},
		})
		f.Show()
		f.settle()
		body(f)
		f.open.fyne.Close()
		f.wantAttached("")
	})
}

func (f *fixture) settle() {
	f.flush()
	time.Sleep(time.Second)
	f.flush()
}

// flush runs all that can run without time passing.
func (f *fixture) flush() {
	for synctest.Wait(); len(f.queue) > 0; synctest.Wait() {
		(<-f.queue)()
	}
}

func (f *fixture) focused() fyne.Focusable { return f.open.Canvas().Focused() }
func (f *fixture) key(name fyne.KeyName)   { f.focused().TypedKey(&fyne.KeyEvent{Name: name}) }

func (f *fixture) chord(keys ...fyne.KeyName) {
	for _, key := range keys {
		f.focused().(fyne.Shortcutable).TypedShortcut(kit.Chord(key))
		f.settle()
	}
}

// wantAttached lists the sessions that are followed, with a star on those whose size was claimed.
func (f *fixture) wantAttached(want string) {
	f.Helper()
	f.settle()
	var got []string
	for _, s := range f.list.Get() {
		for _, v := range f.viewers {
			if mark := map[bool]string{true: "*"}[v.size != keeper.Size{}]; v.id == s.ID && v.ctx.Err() == nil {
				got = append(got, string(v.id)+mark)
			}
		}
	}
	f.want("the attached sessions", strings.Join(got, " "), want)
}

func (f *fixture) wantInput(want string) {
	f.Helper()
	var got string
	for _, v := range f.viewers {
		if v.input != "" {
			got += string(v.id) + ":" + v.input
		}
	}
	f.want("the input", got, want)
}

func (f *fixture) want(what, got, want string) {
	f.Helper()
	if got != want {
		f.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestOpeningTheDeckTakesNoSizeAndNoKeys(t *testing.T) {
	withHub(t, 3, func(f *fixture) {
		f.focused().TypedRune('y')
		f.key(fyne.KeyReturn)
		f.wantAttached("1 2 3")
		f.wantInput("")

		f.key(fyne.KeyTab)
		f.focused().TypedRune('y')
		f.wantAttached("1* 2 3")
		f.chord(fyne.KeyLeftBracket)
		f.wantAttached("1 2 3")
		f.want("the current session", string(f.open.deck.current), "3")
	})
}

func TestKeysDoNotPassToANeighbourWhenATileCloses(t *testing.T) {
	withHub(t, 2, func(f *fixture) {
		f.open.goToTile("1")
		f.list.Set(f.list.Get()[1:])
		f.wantAttached("2")
		f.key(fyne.KeyReturn)
		f.wantInput("")
	})
}

func TestOfThirtySessionsOnlyThoseOnViewAreFollowed(t *testing.T) {
	withHub(t, 30, func(f *fixture) {
		f.wantAttached("1 2 3 4 5 6 7 8 9 10 11 12")
		f.open.deck.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -1e6)})
		f.wantAttached("19 20 21 22 23 24 25 26 27 28 29 30")
		f.open.goToTile("1")
		f.wantAttached("1 2 3 4 5 6 7 8 9 10 11 12")
	})
}

func TestTheDeckLeadsToAWaitingTileThatIsOutOfSight(t *testing.T) {
	withHub(t, 30, func(f *fixture) {
		list, d := slices.Clone(f.list.Get()), f.open.deck
		for _, i := range []int{0, 27, 29} {
			list[i].Status.State = status.NeedsPermission
		}
		f.list.Set(list)
		f.settle()
		tags := func() string { return fmt.Sprint(d.above.Visible(), d.above.beyond, d.below.Visible(), d.below.beyond) }
		f.want("the tags", tags(), "false [] true [28 30]")
		test.Tap(d.below.Tag)
		f.settle()
		f.want("the tags after a click", tags(), "true [1] false []")
	})
}

func TestTheDeckShowsOneWorkspaceUntilItIsRemoved(t *testing.T) {
	withHub(t, 2, func(f *fixture) {
		orchard, err := f.store.Add(workspace.Workspace{Name: "orchard", Dir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		f.open.switchTo(scope{workspace: orchard.ID})
		if empty := f.open.deck.empty; !empty.Visible() || !strings.HasPrefix(empty.view.String(), "No sessions in orchard\n") {
			t.Errorf("the empty state says %q, and shows: %v", empty.view, empty.Visible())
		}
		if err := f.store.Register("2", orchard.ID, orchard.Dir); err != nil {
			t.Fatal(err)
		}
		f.wantAttached("2")
		f.open.goToTile("1")
		f.wantAttached("1")
		f.open.goToTile("2")
		if err := f.store.Remove(orchard.ID); err != nil {
			t.Fatal(err)
		}
		f.wantAttached("1 2")
	})
}

func TestBroadcastShowsEachOutcomeAndRetriesOnlyTheFailed(t *testing.T) {
	withHub(t, 4, func(f *fixture) {
		b := f.open.deck.broadcast
		f.chord(broadcastKey)
		test.Type(f.focused(), "rebase")
		f.key(fyne.KeyReturn) // with none ticked
		f.chord(tickAllKey, fyne.KeyRightBracket, tickKey)
		f.results = []service.Sent{
			{Delivery: agent.Delivery{Outcome: agent.Delivered}},
			{Delivery: agent.Delivery{Outcome: agent.Waiting, WaitReason: status.InTurn}},
			{Failure: "it has ended"},
		}
		f.key(fyne.KeyReturn)
		var outcomes []string
		for _, s := range f.open.deck.slots {
			outcomes = append(outcomes, s.sent.text)
		}
		f.want("the outcomes", strings.Join(outcomes, ","), ",delivered,queued,not sent")
		f.want("the news", b.status.String(), "“Task 4” not sent: it has ended.  “Task 3” queued: it waits for the turn to end.")

		f.results = f.results[:1]
		f.key(fyne.KeyReturn)
		if want := []string{"[2 3 4] rebase", "[4] rebase"}; !slices.Equal(f.broadcasts, want) || b.field.Text != "" {
			t.Errorf("sent %q and left %q, want %q", f.broadcasts, b.field.Text, want)
		}
		f.wantInput("")
	})
}

func TestArrangeFillsTheRoomAndScrollsOnlyWhenItMust(t *testing.T) {
	room, least := fyne.NewSize(1240, 756), fyne.NewSize(388, 169)
	for n, want := range map[int]string{0: "1x1", 1: "1x1", 2: "1x2", 4: "2x2", 6: "2x3", 9: "3x3", 12: "3x4", 13: "3x5 scrolls", 30: "3x10 scrolls"} {
		a := arrange(n, room, least)
		got := fmt.Sprintf("%dx%d", a.cols, a.rows)
		if a.height() > room.Height {
			got += " scrolls"
		}
		if got != want || a.pitch.Height < least.Height+gap {
			t.Errorf("%d tiles are %s at a pitch of %v, want %s", n, got, a.pitch, want)
		}
	}
}

func TestTheDeckHasTheSidebarsOrder(t *testing.T) {
	withHub(t, 3, func(f *fixture) {
		orchard, err := f.store.Add(workspace.Workspace{Name: "orchard", Dir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		if err := f.store.Register("3", orchard.ID, orchard.Dir); err != nil {
			t.Fatal(err)
		}
		f.settle()
		var order string
		for _, s := range f.open.deck.slots {
			order += string(s.id)
		}
		f.want("the order", order, "312")
	})
}

func TestKeysGoRoundTheTabs(t *testing.T) {
	withHub(t, 1, func(f *fixture) {
		f.reopenWith("Board", "Pull requests")
		f.open.screens = f.open.screens[:4] // the prompts have no store here
		f.chord(fyne.KeyPageDown)
		f.want("the next tab", f.open.current.Title(), "Board")
		f.chord(fyne.KeyPageUp, fyne.KeyPageUp, fyne.KeyPageUp)
		f.want("the one before the first", f.open.current.Title(), "Pull requests")
	})
}

func TestAHalfWrittenBroadcastComesBack(t *testing.T) {
	withHub(t, 1, func(f *fixture) {
		f.chord(broadcastKey)
		test.Type(f.focused(), "rebase")
		f.want("a new bar", newBroadcast(f.open.deck).field.Text, "rebase")
	})
}
