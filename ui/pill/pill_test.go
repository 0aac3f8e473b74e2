package pill

import (
	"image"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/native"
)

// desk is the overlay, the commands and the clock of a pill.
type desk struct {
	native.Overlay
	window        fyne.Window
	screen, frame image.Rectangle // frame is empty while hidden
	pointer       image.Point
	clock         time.Time
	alarm         func()
	opened        []sessions.ID
	saved         settings.Pill
}

func (d *desk) Window() fyne.Window                  { return d.window }
func (d *desk) Round(float32)                        {}
func (d *desk) Show(frame func() image.Rectangle)    { d.frame = frame() }
func (d *desk) Hide()                                { d.frame = image.Rectangle{} }
func (d *desk) Frame() image.Rectangle               { return d.frame }
func (d *desk) WorkArea(image.Point) image.Rectangle { return d.screen }
func (d *desk) Pointer() image.Point                 { return d.pointer }
func (d *desk) Open(id sessions.ID)                  { d.opened = append(d.opened, id) }
func (d *desk) SavePill(p settings.Pill)             { d.saved = p }

func newPill(t *testing.T) (*Pill, *desk) {
	d := &desk{window: test.NewTempApp(t).NewWindow(""), screen: image.Rect(0, 0, 3200, 900), clock: time.Unix(1e9, 0)}
	return New(Config{Commands: d, Window: d, Now: func() time.Time { return d.clock }, After: func(wait time.Duration, f func()) func() {
		d.alarm = func() { d.clock = d.clock.Add(wait); f() }
		return func() { d.alarm = nil }
	}}), d
}

func (d *desk) session(id sessions.ID, state status.State, age time.Duration) sessions.Session {
	return sessions.Session{ID: id, Status: status.Snapshot{State: state, Since: d.clock.Add(-age)}}
}

func TestItCountsOnlyTheBlockedAndLeadsToTheLongestWait(t *testing.T) {
	p, d := newPill(t)
	list := []sessions.Session{
		d.session("done", status.Finished, time.Hour), d.session("failed", status.Error, time.Hour),
		d.session("new", status.NeedsPermission, time.Second), d.session("old", status.NeedsInput, 3*time.Minute),
	}
	p.SetSessions(list)
	d.alarm()
	p.Tapped(nil)
	if got := p.count.String() + ", " + p.wait.String(); got != "2 need you, longest 4m" || d.frame.Empty() || !slices.Equal(d.opened, []sessions.ID{"old"}) {
		t.Errorf("reads %q at %v, and opened %v", got, d.frame, d.opened)
	}
	p.SetSessions(list[:2])
	if !d.frame.Empty() || d.alarm != nil {
		t.Error("it stayed with none waiting")
	}
	p.SetSettings(settings.Pill{Hidden: true})
	p.SetSessions(list)
	if !d.frame.Empty() {
		t.Error("it showed although it is turned off")
	}
}

func TestItStaysWhereItIsDraggedWhileThatMonitorLasts(t *testing.T) {
	p, d := newPill(t)
	p.SetSessions([]sessions.Session{d.session("a", status.NeedsInput, 0)})
	drag := func(to image.Point) {
		p.MouseDown(&desktop.MouseEvent{})
		d.pointer = to
		p.Dragged(nil)
		p.DragEnd()
	}
	drag(d.frame.Min.Add(image.Pt(3, 0)))
	drag(image.Pt(3000, 500))
	if d.saved != (settings.Pill{Moved: true, X: 3000, Y: 500}) || d.frame.Min != image.Pt(3000, 500) || len(d.opened) != 1 {
		t.Errorf("saved %+v, at %v, opened %v", d.saved, d.frame, d.opened)
	}
	d.screen.Max.X = 1600
	p.Place()
	if d.frame.Empty() || !d.frame.In(d.screen) {
		t.Errorf("it is at %v", d.frame)
	}
}

func TestAtFirstItClearsTheTitleAndButtonsOfAWindowThatFillsTheScreen(t *testing.T) {
	const titleWidth, buttonsWidth = 240, 140
	for _, width := range []int{1066, 1300, 1920} {
		p, d := newPill(t)
		d.screen = image.Rect(300, 0, 300+width, 900)
		p.SetSessions([]sessions.Session{d.session("a", status.NeedsInput, time.Hour), d.session("b", status.NeedsInput, 0)})
		if free := image.Rect(300+(width+titleWidth)/2, 0, 300+width-buttonsWidth, 100); d.frame.Empty() || !d.frame.In(free) {
			t.Errorf("it is at %v, outside %v", d.frame, free)
		}
	}
}

func TestItKeepsOffTheHeadersOfPerchsWindowsUntilItIsDragged(t *testing.T) {
	p, d := newPill(t)
	p.SetSessions([]sessions.Session{d.session("a", status.NeedsInput, 0)})
	top := d.frame
	p.SetWindows([]image.Rectangle{image.Rect(300, top.Max.Y-1, 3000, 900)})
	if d.frame != top {
		t.Errorf("it left a title bar that has room for it, for %v", d.frame)
	}
	p.SetWindows([]image.Rectangle{image.Rect(2000, 130, 3000, 800), image.Rect(300, 24, 3000, 900), image.Rect(0, 200, 900, 800)})
	if want := top.Add(image.Pt(3000-padding-top.Max.X, 130+headerDepth-top.Min.Y)); d.frame != want {
		t.Errorf("over two windows it is at %v, want %v", d.frame, want)
	}
	p.SetSettings(settings.Pill{Moved: true, X: 500, Y: 30})
	if d.frame.Min != image.Pt(500, 30) {
		t.Errorf("it left the place that the user chose, for %v", d.frame)
	}
}
