package terminal

import (
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/popup"
	"perch/ui/terminal/raster"
)

// fakeActions has sessions whose output the test writes.
type fakeActions struct {
	sessions latest.Value[[]sessions.Session]
	children latest.Value[[]sessions.Session]
	settings *settings.Store
	places   placement.Store

	mu      sync.Mutex
	viewers []*fakeViewer
	calls   []string
	refusal error
}

func (a *fakeActions) called(call ...string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls = append(a.calls, strings.Join(call, " "))
	return a.refusal
}

func (a *fakeActions) config(app fyne.App) Config {
	machine := api.Unconnected()
	machine.Sessions, machine.Children = &a.sessions, &a.children
	api.OpenLink.Handle(machine, func(_ context.Context, l service.Link) error { return a.called("open", l.URL) })
	api.Close.Handle(machine, func(_ context.Context, id sessions.ID) error { return a.called("close", string(id)) })
	api.SaveImage.Handle(machine, func(_ context.Context, image service.Image) (string, error) {
		return "/pasted images/1.png", a.called("save", string(image.PNG))
	})
	return Config{
		App: app, Machine: machine, Attach: a.Attach, Settings: a.settings, Placements: &a.places,
		Restart:      func(id sessions.ID) { _ = a.called("restart", string(id)) },
		Close:        func(id sessions.ID) { _ = a.called("close", string(id)) },
		Table:        func(from palette.Origin) kit.Commands { return from.Own },
		SessionTable: func(sessions.ID) kit.Commands { return nil },
	}
}

func (a *fakeActions) Attach(_ context.Context, id sessions.ID) (Viewer, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refusal != nil {
		return nil, a.refusal
	}
	v := &fakeViewer{id: id, output: make(chan keeper.Output, 1), closed: make(chan struct{})}
	v.output <- keeper.Output{Fresh: true, Size: keeper.Size{Cols: openCols, Rows: openRows}}
	a.viewers = append(a.viewers, v)
	return v, nil
}

type fakeViewer struct {
	id      sessions.ID
	output  chan keeper.Output
	closed  chan struct{}
	inputs  []string
	sizes   []keeper.Size
	cleared int
}

func (v *fakeViewer) Read() (keeper.Output, error) {
	select {
	case out, more := <-v.output:
		if !more {
			return out, io.EOF
		}
		return out, nil
	case <-v.closed:
		return keeper.Output{}, net.ErrClosed
	}
}

func (v *fakeViewer) Input(data []byte)       { v.inputs = append(v.inputs, string(data)) }
func (v *fakeViewer) Resize(size keeper.Size) { v.sizes = append(v.sizes, size) }
func (v *fakeViewer) ClearScrollback()        { v.cleared++ }

func (v *fakeViewer) Close() error {
	close(v.closed)
	return nil
}

func (v *fakeViewer) isClosed() bool {
	select {
	case <-v.closed:
		return true
	default:
		return false
	}
}

// queueingApp makes the test's goroutine the UI thread. Fyne's test driver has none.
type queueingApp struct {
	fyne.App
	driver *queueingDriver
}

func (a queueingApp) Driver() fyne.Driver { return a.driver }

type queueingDriver struct {
	fyne.Driver
	queue chan func()
}

func (d *queueingDriver) DoFromGoroutine(f func(), _ bool) { d.queue <- f }

// A fixture is an open window on the session "one", on a fake clock.
type fixture struct {
	*testing.T
	*fakeActions
	windows *Windows
	queue   chan func()
	held    fyne.KeyModifier
	menu    []popup.Item
}

func withWindow(t *testing.T, body func(*fixture)) {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, fakeActions: &fakeActions{}, queue: make(chan func(), 100)}
		fyne.SetCurrentApp(queueingApp{app, &queueingDriver{app.Driver(), f.queue}})
		defer fyne.SetCurrentApp(app)
		f.settings = settings.NewStore(persist.HomeAt(t.TempDir()))
		f.sessions.Set([]sessions.Session{
			{ID: "one", Name: "Prune the orchard", PID: 100, Status: status.Snapshot{State: status.Working}},
			{ID: "two", Name: "Light the lantern", PID: 200},
		})
		f.windows = NewWindows(f.config(app))
		go func() {
			var last sessions.ID
			for id := range f.windows.Focused().Watch(t.Context()) {
				if id != last {
					_ = f.called("looking", string(id))
				}
				last = id
			}
		}()
		h := f.windows.host
		h.fonts, h.goos = raster.NewLibrary(bundledFonts(nil)), "linux"
		h.modifiers = func() fyne.KeyModifier { return f.held }
		h.menu = func(items []popup.Item, _ func()) { f.menu = items }
		ctx, stop := context.WithCancel(t.Context())
		go f.windows.Run(ctx)
		defer f.settle()
		defer stop()
		f.windows.Show("one")
		f.settle()
		body(f)
	})
}

// flush runs all that can run without time passing.
func (f *fixture) flush() {
	for synctest.Wait(); len(f.queue) > 0; synctest.Wait() {
		(<-f.queue)()
	}
}

func (f *fixture) pass(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(time.Millisecond) {
		f.flush()
	}
	f.flush()
}

// settle lets the longest rest between frames go by.
func (f *fixture) settle() { f.pass(intervalUnfocused + time.Millisecond) }

func (f *fixture) window() *window     { return f.windows.open["one"] }
func (f *fixture) pane() *pane         { return f.window().view.agent }
func (f *fixture) grid() *grid         { return f.pane().grid }
func (f *fixture) viewer() *fakeViewer { return f.viewers[len(f.viewers)-1] }

func (f *fixture) emit(text string) {
	f.viewer().output <- keeper.Output{Data: []byte(text)}
	f.flush()
}

func (f *fixture) print(text string) {
	f.emit(text)
	f.settle()
}

func (f *fixture) printLines(from, to int) {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, "line %d\r\n", n)
	}
	f.print(text.String())
}

func (f *fixture) change(edit func(*sessions.Session)) {
	list := slices.Clone(f.sessions.Get())
	edit(&list[0])
	f.sessions.Set(list)
	f.settle()
}

// cells returns what the texture that lies on a row is painted from.
func (f *fixture) cells(row int) []raster.Cell {
	for _, st := range f.grid().strips.all {
		if len(st.cells) > 0 && st.Position() == f.grid().geometry.position(row) {
			return st.cells
		}
	}
	return nil
}

func (f *fixture) wantRow(row int, want string) {
	f.Helper()
	var text []rune
	for _, c := range f.cells(row) {
		text = append(text, max(c.Rune, ' '))
	}
	equal(f, fmt.Sprint("row ", row), strings.TrimRight(string(text), " "), want)
}

// wantSent checks what the program got since the last check.
func (f *fixture) wantSent(want string) {
	f.Helper()
	equal(f, "the input", strings.Join(f.viewer().inputs, ""), want)
	f.viewer().inputs = nil
}

func (f *fixture) wantCall(want string) {
	f.Helper()
	f.settle()
	equal(f, "the last action", f.calls[len(f.calls)-1], want)
}

func equal[T comparable](f *fixture, what string, got, want T) {
	f.Helper()
	if got != want {
		f.Errorf("%s is %.200q, want %.200q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

const (
	shift = fyne.KeyModifierShift
	ctrl  = fyne.KeyModifierControl
	alt   = fyne.KeyModifierAlt
)

// key presses a key, and delivers it as Fyne's desktop driver does.
func (f *fixture) key(held fyne.KeyModifier, name fyne.KeyName) {
	f.held = held
	defer func() { f.held = 0 }()
	const usual = fyne.KeyModifierShortcutDefault
	named := map[desktop.CustomShortcut]fyne.Shortcut{
		{Modifier: usual, KeyName: fyne.KeyC}: &fyne.ShortcutCopy{}, {Modifier: usual, KeyName: fyne.KeyInsert}: &fyne.ShortcutCopy{},
		{Modifier: usual, KeyName: fyne.KeyV}: &fyne.ShortcutPaste{}, {Modifier: shift, KeyName: fyne.KeyInsert}: &fyne.ShortcutPaste{},
		{Modifier: usual, KeyName: fyne.KeyX}: &fyne.ShortcutCut{}, {Modifier: shift, KeyName: fyne.KeyDelete}: &fyne.ShortcutCut{},
		{Modifier: usual, KeyName: fyne.KeyZ}: &fyne.ShortcutUndo{}, {Modifier: usual, KeyName: fyne.KeyY}: &fyne.ShortcutRedo{},
		{Modifier: usual, KeyName: fyne.KeyA}: &fyne.ShortcutSelectAll{},
	}
	focused, chord := f.window().Canvas().Focused(), desktop.CustomShortcut{Modifier: held, KeyName: name}
	focused.(desktop.Keyable).KeyDown(&fyne.KeyEvent{Name: name})
	switch {
	case named[chord] != nil:
		focused.(fyne.Shortcutable).TypedShortcut(named[chord])
	case held&^shift != 0:
		focused.(fyne.Shortcutable).TypedShortcut(&chord)
	default:
		focused.TypedKey(&fyne.KeyEvent{Name: name})
	}
}

func (f *fixture) chord(name fyne.KeyName) {
	f.key(kit.Chord(name).Modifier, name)
	f.settle()
}

func (f *fixture) typeText(text string) {
	for _, r := range text {
		f.window().Canvas().Focused().TypedRune(r)
	}
}

// at returns a place just inside the left edge of a cell.
func (f *fixture) at(col, row int) fyne.PointEvent {
	g := f.grid().geometry
	return fyne.PointEvent{Position: g.origin.Add(g.size(col, row)).AddXY(1, 1)}
}

func (f *fixture) button(b desktop.MouseButton, col, row int) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: f.at(col, row), Button: b, Modifier: f.held}
}

func (f *fixture) click(b desktop.MouseButton, col, row int) {
	f.grid().MouseDown(f.button(b, col, row))
	f.grid().MouseUp(f.button(b, col, row))
}

func (f *fixture) drag(fromCol, fromRow, toCol, toRow int) {
	f.grid().MouseDown(f.button(desktop.MouseButtonPrimary, fromCol, fromRow))
	f.grid().Dragged(&fyne.DragEvent{PointEvent: f.at(toCol, toRow)})
	f.grid().MouseUp(f.button(desktop.MouseButtonPrimary, toCol, toRow))
	f.grid().DragEnd()
}

// wheel turns the wheel, away from the user if notches is positive.
func (f *fixture) wheel(notches float32) {
	f.grid().Scrolled(&fyne.ScrollEvent{PointEvent: f.at(4, 2), Scrolled: fyne.NewDelta(0, notches*notch)})
}

func (f *fixture) wantCopy(want string) {
	f.Helper()
	f.windows.host.clipboard.SetContent("")
	f.chord(fyne.KeyC)
	equal(f, "the copy", f.windows.host.clipboard.Content(), want)
}
