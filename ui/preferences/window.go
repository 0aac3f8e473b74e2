// Package preferences is the settings window. It is for the UI thread only.
package preferences

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

const (
	width, height = 600, 760
	margin        = 18
	captionHeight = 34
)

// Commands are what the window asks for. Each returns at once.
type Commands interface {
	present.AppCommands
	// ChangeSettings tells done, on the UI thread, why the change was refused, or nil.
	ChangeSettings(change func(*settings.Settings), done func(error))
	// CheckFont tells done, on the UI thread, why a family cannot be used, or nil.
	CheckFont(family string, done func(error))
	SignIn()
}

// Config is what the window shows and changes.
type Config struct {
	App      fyne.App
	Commands Commands
	Settings latest.Reader[settings.Settings]
	Perch    latest.Reader[present.App]
	// HotkeyErr and CardHotkeyErr are why the desktop will not grant those hotkeys, an Advice, or nil.
	HotkeyErr, CardHotkeyErr latest.Reader[error]
}

// Preferences opens the window.
type Preferences struct {
	config Config
	ctx    context.Context
	open   *form
}

// New returns Preferences with no window. One follows the settings until it closes or ctx ends.
func New(ctx context.Context, config Config) *Preferences {
	return &Preferences{config: config, ctx: ctx}
}

// Show brings the window to the front, making it first if need be.
func (p *Preferences) Show() {
	if p.open != nil {
		native.Raise(p.open.window)
		return
	}
	f := newForm(p.config)
	p.open = f
	ctx, stop := context.WithCancel(p.ctx)
	native.OnClosed(f.window, func() {
		stop()
		p.open = nil
	})
	f.window.SetCloseIntercept(f.close)
	f.window.Resize(fyne.NewSize(width, height))
	f.window.CenterOnScreen()
	native.Raise(f.window)
	native.Fit(f.window, fyne.NewSize(width, height))
	f.focus(0)
	go kit.Follow(ctx, f.Settings, func(settings.Settings) { f.update() })
	go kit.Follow(ctx, f.Perch, func(present.App) { f.update() })
	go kit.Follow(ctx, f.HotkeyErr, func(error) { f.update() })
	go kit.Follow(ctx, f.CardHotkeyErr, func(error) { f.update() })
}

// A section is a caption over rows.
type section struct {
	caption *kit.Text
	back    *kit.Box
	rows    []*row
}

func newSection(title string, rows ...*row) section {
	return section{kit.NewText(title, kit.Font{Size: kit.ChipSize, Bold: true}, kit.Muted), kit.NewBox(kit.Tile, 8), rows}
}

// form is the open window.
type form struct {
	Config
	window   fyne.Window
	scroller *kit.Scroller
	sections []section
	rows     []*row
	current  int
}

func newForm(config Config) *form {
	f := &form{Config: config, window: config.App.NewWindow("Perch settings"), scroller: kit.NewScroller()}
	f.sections = f.contents()
	area := f.scroller.Area
	for _, s := range f.sections {
		area.Objects, f.rows = append(area.Objects, s.caption, s.back), append(f.rows, s.rows...)
		for _, r := range s.rows {
			area.Objects = append(area.Objects, r)
		}
	}
	rule := kit.NewBox(kit.Line, 0)
	hint := kit.NewText("Changes apply at once. Tab moves · Space switches · Enter sets a value · Esc closes", kit.Font{Size: kit.ChipSize}, kit.Muted)
	f.window.SetPadded(false)
	f.window.SetContent(kit.Panel(func(size fyne.Size) {
		const foot = 32
		kit.Put(f.scroller.Scroll, 0, 0, size.Width, size.Height-foot)
		kit.Put(rule, 0, size.Height-foot, size.Width, 1)
		kit.Put(hint, margin+inset, size.Height-foot, size.Width-2*margin, foot)
		f.place()
	}, f.scroller.Scroll, rule, hint))
	// A click between the rows leaves the keyboard with none of them.
	f.window.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { f.typedKey(e.Name) })
	f.update()
	return f
}

func (f *form) update() {
	for _, r := range f.rows {
		r.update()
	}
	f.place()
}

func (f *form) place() {
	y, width := float32(4), f.scroller.Size().Width-2*margin
	for _, s := range f.sections {
		kit.Put(s.caption, margin+inset, y+4, width, captionHeight-4)
		y += captionHeight
		top := y
		for _, r := range s.rows {
			height := r.arrange(width)
			kit.Put(r, margin, y, width, height)
			y += height
		}
		kit.Put(s.back, margin, top, width, y-top)
	}
	f.scroller.SetHeight(y + margin)
}

func (f *form) focus(i int) {
	r := f.rows[(i+len(f.rows))%len(f.rows)]
	f.window.Canvas().Focus(r.keyboard)
	kit.ScrollTo(f.scroller.Scroll, r.Position().Y-captionHeight-4, r.Size().Height+captionHeight+4+margin)
}

func (f *form) focused(r *row) { f.current = slices.Index(f.rows, r) }

// typedKey reports whether a key was one that moves between rows or closes the window.
func (f *form) typedKey(key fyne.KeyName) bool {
	switch shift := kit.ShiftHeld(); {
	case key == fyne.KeyUp, key == fyne.KeyTab && shift:
		f.focus(f.current - 1)
	case key == fyne.KeyDown, key == fyne.KeyTab:
		f.focus(f.current + 1)
	case key == fyne.KeyEscape:
		f.close()
	default:
		return false
	}
	return true
}

// close first leaves the current field, which applies what was typed there.
func (f *form) close() {
	f.window.Canvas().Unfocus()
	f.window.Close()
}
