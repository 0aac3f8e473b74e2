package terminal

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/internal/base/plain"
	"perch/internal/vt"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/kit"
)

const (
	errorTime = 8 * time.Second
	exitGrace = 2 * time.Second
	maxDetail = 300 // characters, which is more than a header has room for
)

// A holder is the place that a pane is shown in.
type holder interface {
	Canvas() fyne.Canvas
	raise()
	// table is every command that a key can give there, and menu those to add to the pane's own.
	table() kit.Commands
	menu() kit.Commands
	focusChanged()
}

// A pane is one session's terminal with all that surrounds it.
type pane struct {
	widget.BaseWidget
	host    *host
	session sessions.Session
	holder  holder
	hidden  bool // and so not attached

	ctx       context.Context // ends with the pane
	end       context.CancelFunc
	detach    context.CancelFunc
	broken    error // why the stream stopped before the program did
	exitTimer kit.Timer
	waking    waking

	loaded    bool // its first screen has come, or is not worth waiting for
	onLoaded  func()
	loadTimer kit.Timer

	// The header shows the first of errorText, hovered, note and about that is not empty.
	hovered, errorText string
	about              string
	errorTimer         kit.Timer
	note               string
	noteInk            kit.Token

	// onOutput, if set, is notified when output has been drawn.
	onOutput func()

	// beside is the width that is left free on the right, under the header.
	beside float32

	header *header
	grid   *grid
	banner *banner
	cover  *cover // over the grid of a tile
}

func newPane(ctx context.Context, h *host, in holder) *pane {
	p := &pane{host: h, holder: in, detach: func() {}}
	p.ctx, p.end = context.WithCancel(ctx)
	p.grid = newGrid(h, p, in.Canvas())
	p.header = newHeader(newFindBar(p.grid, func() { p.setFinding(false) }), p.showMenu)
	p.header.find.field.OnChord = func(key fyne.KeyName) { in.table().PressInField(key) }
	p.banner = newBanner()
	p.ExtendBaseWidget(p)
	return p
}

// start follows the session's output until stop. The pane should have its size before the UI thread is next free.
func (p *pane) start() {
	go p.grid.drawLoop(p.ctx)
	p.attach()
}

func (p *pane) stop() {
	p.end()
	p.exitTimer.Stop()
	p.errorTimer.Stop()
	p.loadTimer.Stop()
	p.header.find.recount.Stop()
	p.grid.pointer.edge.Stop()
	p.grid.mirror.replace(vt.New(vt.Options{})) // Fyne keeps widgets for a minute, and their memory need not wait
	p.grid.strips.release()
	p.grid.frame = frame{}
}

// update shows the session as it is now, and follows it into a new process.
func (p *pane) update(s sessions.Session, state string) {
	was := p.session
	p.session = s
	p.followProcess(was)
	p.header.show(s, state)
	p.showDetail()
	p.showBanner()
}

func (p *pane) attach() {
	p.detach()
	p.exitTimer.Stop()
	if p.hidden {
		p.grid.program = nil
		return
	}
	ctx, detach := context.WithCancel(p.ctx)
	p.detach, p.broken = detach, nil
	early, waiting := p.grid.program.(*typeahead)
	if !waiting {
		early = &typeahead{}
	}
	p.grid.connect(early)
	p.showBanner()

	id, scrollback := p.session.ID, p.grid.font.Scrollback
	go func() {
		defer detach()
		viewer, err := p.host.Attach(ctx, id)
		if err == nil {
			context.AfterFunc(ctx, func() { viewer.Close() })
			kit.Do(func() { // no waiting, as the UI thread may be busy making the window
				if ctx.Err() == nil {
					p.grid.connect(viewer)
					p.grid.send(early.keys)
				}
			})
			err = p.grid.mirror.follow(ctx, viewer, scrollback)
		}
		kit.DoAndWait(ctx, func() {
			p.grid.connect(nil)
			p.streamEnded(err)
			p.setLoaded()
		})
	}()
}

func (p *pane) whenLoaded(show func()) {
	if p.loaded {
		show()
		return
	}
	p.onLoaded = show
	p.loadTimer.Start(loadTimeout, p.setLoaded)
}

func (p *pane) setLoaded() {
	show := p.onLoaded
	p.loaded, p.onLoaded = true, nil
	p.loadTimer.Stop()
	if show != nil {
		show()
	}
}

// streamEnded waits briefly for the exit to be reported, so that a normal exit does
// not look like an error.
func (p *pane) streamEnded(err error) {
	if errors.Is(err, io.EOF) {
		p.exitTimer.Start(exitGrace, func() { p.streamEnded(errors.New("its output stopped coming")) })
		return
	}
	p.broken = err
	p.showBanner()
}

func (p *pane) showDetail() {
	switch {
	case p.errorText != "":
		p.header.setDetail(p.errorText, kit.Failed, true)
	case p.hovered != "":
		p.header.setDetail(p.hovered, kit.Muted, true)
	case p.note != "":
		p.header.setDetail(p.note, cmp.Or(p.noteInk, kit.Muted), true)
	default:
		p.header.setDetail(p.about, kit.Muted, false)
	}
}

// attempt runs an action off the UI thread, and shows for a while why it failed.
// Closing the pane does not cancel it.
func (p *pane) attempt(what string, action func(context.Context, sessions.ID) error) {
	id := p.session.ID
	go func() {
		if err := action(context.WithoutCancel(p.ctx), id); err != nil {
			kit.DoAndWait(p.ctx, func() { p.showError(what, err) })
		}
	}()
}

func (p *pane) showError(what string, err error) {
	p.errorText = "Could not " + what + ": " + plain.Line(err.Error(), maxDetail)
	p.showDetail()
	p.errorTimer.Start(errorTime, func() {
		p.errorText = ""
		p.showDetail()
	})
}

func (p *pane) setFinding(finding bool) {
	p.header.setFinding(finding)
	p.header.find.search()
	if !finding {
		p.grid.canvas.Focus(p.grid)
		return
	}
	p.grid.canvas.Focus(p.header.find.field)
	p.header.find.field.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (p *pane) outputDrawn() {
	p.header.find.searchSoon()
	if p.onOutput != nil {
		p.onOutput()
	}
	p.setLoaded()
}

func (p *pane) focusChanged() { p.holder.focusChanged() }

// room returns the size at which the pane shows so many cells.
func (p *pane) room(cells keeper.Size) fyne.Size {
	p.grid.measure()
	return p.grid.geometry.room(cells).AddWidthHeight(0, headerHeight)
}

func (p *pane) place(size fyne.Size) {
	bottom := size.Height
	if p.banner.Visible() {
		bottom -= bannerHeight
		kit.Put(p.banner.Container, 0, bottom, size.Width-p.beside, bannerHeight)
	}
	kit.Put(p.header.Container, 0, 0, size.Width, headerHeight)
	kit.Put(p.grid, 0, headerHeight, size.Width-p.beside, bottom-headerHeight)
	if p.cover != nil {
		kit.Put(p.cover, 0, headerHeight, size.Width, bottom-headerHeight)
	}
}

// FocusGained passes the keyboard on. A pane is focusable only because Fyne would
// otherwise take the keyboard from the grid at a click on the header or a button.
func (p *pane) FocusGained()          { p.grid.canvas.Focus(p.grid) }
func (*pane) FocusLost()              {}
func (*pane) TypedRune(rune)          {}
func (*pane) TypedKey(*fyne.KeyEvent) {}

func (p *pane) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{
		Of:    []fyne.CanvasObject{p.grid, p.header.Container, p.banner.Container},
		Place: p.place,
	}
}
