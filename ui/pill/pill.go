// Package pill is the small window that counts the sessions blocked on a
// decision. It is hidden while there are none, and is for the UI thread only.
package pill

import (
	"image"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

const (
	height    = 34
	radius    = 8
	padding   = 15
	gap       = 8
	topMargin = 4
	// headerDepth is how far the headers of Perch's windows reach down into them. A pull request's are the deepest.
	headerDepth = 170
	// headerMargin is the empty top of a header. With it, the pill fits over GNOME's title bar.
	headerMargin = 4
)

// Commands are what the pill can ask for. Each returns at once.
type Commands interface {
	Open(sessions.ID)
	SavePill(settings.Pill)
}

// Config is what a pill is made from.
type Config struct {
	Commands Commands
	// Window is a panel.
	Window native.Overlay
	// After and Now are the clock. After may be nil, for the real one.
	After kit.After
	Now   func() time.Time
}

// Pill is the window and its content.
type Pill struct {
	widget.BaseWidget
	commands Commands
	overlay  native.Overlay
	now      func() time.Time

	sessions []sessions.Session
	windows  []image.Rectangle
	// layout is updated before saved, so that the user never waits for the disk.
	saved, layout settings.Pill
	text          present.Pill
	drag          *native.Drag
	tick          kit.Timer

	count, wait *kit.Text
}

// New returns a pill, which appears when a session waits.
func New(c Config) *Pill {
	p := &Pill{
		commands: c.Commands, overlay: c.Window, now: c.Now, tick: kit.Timer{After: c.After},
		count: kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.PillInk),
		wait:  kit.NewText("", kit.Font{Size: kit.TailSize}, kit.PillInk),
	}
	p.ExtendBaseWidget(p)
	p.overlay.Round(radius)
	p.overlay.Window().SetContent(p)
	return p
}

// SetSessions counts a new list of sessions.
func (p *Pill) SetSessions(list []sessions.Session) {
	p.sessions = list
	p.draw()
}

// SetSettings applies the saved settings, if they have changed.
func (p *Pill) SetSettings(saved settings.Pill) {
	if saved != p.saved {
		p.saved, p.layout = saved, saved
		p.Place()
	}
}

// SetWindows says where Perch's windows are, so that the pill keeps off their headers.
func (p *Pill) SetWindows(frames []image.Rectangle) {
	if !slices.Equal(frames, p.windows) {
		p.windows = frames
		p.Place()
	}
}

func (p *Pill) draw() {
	now := p.now()
	text, changes := present.PillOf(p.sessions, now)
	p.tick.Stop()
	if !changes.IsZero() {
		p.tick.Start(changes.Sub(now), p.draw)
	}
	if text != p.text {
		p.text = text
		p.count.Set(text.Count, kit.PillInk)
		p.wait.Set(text.Wait, kit.PillInk)
		p.arrange()
		p.Place()
	}
}

// Place puts the window where its settings say, or as near as the screens allow. Call it when they change.
func (p *Pill) Place() {
	switch {
	case p.text == present.Pill{} || p.layout.Hidden:
		p.drag = nil
		p.overlay.Hide()
	case p.drag == nil || !p.drag.Moved:
		p.overlay.Show(p.frame)
	}
}

func (p *Pill) frame() image.Rectangle {
	width := p.count.Width() + 2*padding
	if p.text.Wait != "" {
		width += gap + p.wait.Width()
	}
	size := image.Pt(native.Pixels(p.overlay, width), native.Pixels(p.overlay, height))
	corner := image.Pt(p.layout.X, p.layout.Y)
	area := p.overlay.WorkArea(corner)
	if !p.layout.Moved {
		// Off centre, to clear the title of a window that reaches the top, and short of that window's buttons.
		corner = area.Min.Add(image.Pt(area.Dx()*3/4-size.X/2, native.Pixels(p.overlay, topMargin)))
		corner = p.belowHeaders(image.Rectangle{Min: corner, Max: corner.Add(size)}).Min
	}
	return native.Within(image.Rectangle{Min: corner, Max: corner.Add(size)}, area)
}

// belowHeaders moves a frame down until it covers no header, and to that window's right edge, where it hides the least text.
func (p *Pill) belowHeaders(frame image.Rectangle) image.Rectangle {
	fromTop := slices.SortedFunc(slices.Values(p.windows), func(a, b image.Rectangle) int { return a.Min.Y - b.Min.Y })
	for _, header := range fromTop {
		header.Max.Y = header.Min.Y + native.Pixels(p.overlay, headerDepth)
		header.Min.Y += native.Pixels(p.overlay, headerMargin)
		if frame.Overlaps(header) {
			frame = frame.Add(image.Pt(header.Max.X-native.Pixels(p.overlay, padding)-frame.Max.X, header.Max.Y-frame.Min.Y))
		}
	}
	return frame
}

func (p *Pill) arrange() {
	kit.Put(p.count, padding, 0, p.count.Width(), height)
	kit.Put(p.wait, padding+p.count.Width()+gap, 0, p.wait.Width(), height)
}

// Tapped implements fyne.Tappable.
func (p *Pill) Tapped(*fyne.PointEvent) {
	if first := present.LongestWait(p.sessions); first.ID != "" {
		p.commands.Open(first.ID)
	}
}

// MouseDown implements desktop.Mouseable.
func (p *Pill) MouseDown(e *desktop.MouseEvent) {
	p.drag = native.NewDrag(p.overlay, e.AbsolutePosition)
}

// MouseUp implements desktop.Mouseable.
func (*Pill) MouseUp(*desktop.MouseEvent) {}

// Dragged implements fyne.Draggable.
func (p *Pill) Dragged(*fyne.DragEvent) {
	if p.drag != nil {
		p.drag.Follow(p.overlay.Frame().Size())
	}
}

// DragEnd implements fyne.Draggable. A drag that went nowhere was a click that moved slightly.
func (p *Pill) DragEnd() {
	grip := p.drag
	p.drag = nil
	switch {
	case grip == nil:
	case grip.Moved:
		corner := p.overlay.Frame().Min
		p.layout.Moved, p.layout.X, p.layout.Y = true, corner.X, corner.Y
		p.Place()
		p.commands.SavePill(p.layout)
	default:
		p.Tapped(nil)
	}
}

// CreateRenderer implements fyne.Widget.
func (p *Pill) CreateRenderer() fyne.WidgetRenderer {
	back := kit.NewBox(kit.Pill, 0)
	return &kit.Parts{Of: []fyne.CanvasObject{back, p.count, p.wait}, Place: back.Resize}
}
