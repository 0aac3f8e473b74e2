// Package diffview shows a diff: its files, and its lines with both numbers, signs and syntax colour.
//
// Nothing in a diff is hidden: long lines wrap, and invisible characters are spelled out. Only the
// lines on view are drawn or coloured, and no frame waits for colour. All but Read is for the UI thread.
package diffview

import (
	"context"
	"fmt"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/base/latest"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/terminal/raster"
)

const (
	// A view at least wide has the file list beside the lines. In a narrower one it covers them.
	wide       = 900
	filesWidth = 250
)

// Fonts is the font that code is drawn in.
type Fonts interface {
	Glyphs(fyne.Canvas) (glyphs *raster.Set, scale float32)
	FontArrivals() latest.Reader[struct{}]
}

// Config is what a view needs of its window.
type Config struct {
	Canvas    fyne.Canvas
	Clipboard fyne.Clipboard
	Fonts     Fonts
	Async     kit.Async
	// OnPress, if set, is notified of a click on the lines, and OnMoved when they scroll or the selection changes.
	OnPress, OnMoved func()
}

// View is a bar over a list of files and their lines. It never takes the focus, so its owner passes keys on.
type View struct {
	widget.BaseWidget
	config Config
	bar    *bar
	files  *fileList
	rule   *kit.Box
	sheet  *sheet
	// Either size of view remembers its own choice about the file list.
	hideBeside, showOver bool
}

// New returns a view of nothing.
func New(config Config) *View {
	v := &View{config: config, rule: kit.NewBox(kit.Line, 0)}
	v.bar, v.sheet = newBar(v), newSheet(config, func() {
		v.nameFile()
		if config.OnMoved != nil {
			config.OnMoved()
		}
	})
	v.files = newFileList(func(file int) {
		v.coverWithFiles(false)
		v.goToFile(file)
	})
	v.ExtendBaseWidget(v)
	return v
}

// FollowFonts draws the view again as fonts arrive, until ctx ends. It is for a goroutine of its own.
func (v *View) FollowFonts(ctx context.Context) { followFonts(ctx, v.config.Fonts, v.Refresh) }

func followFonts(ctx context.Context, fonts Fonts, refresh func()) {
	arrivals := fonts.FontArrivals()
	for _, arrived := arrivals.Next(); ; {
		select {
		case <-arrived:
			_, arrived = arrivals.Next()
			kit.DoAndWait(ctx, refresh)
		case <-ctx.Done():
			return
		}
	}
}

// Open shows a document from its top.
func (v *View) Open(d *Document) { v.show(d, false) }

// Update shows a later version of the document, and stays with the line that is being read.
func (v *View) Update(d *Document) { v.show(d, true) }

func (v *View) show(d *Document, keepPlace bool) {
	v.files.show(d.Files)
	v.sheet.show(d, keepPlace)
	v.place(v.Size())
}

// File returns the path that the bar names.
func (v *View) File() string { return v.bar.whole }

func (v *View) current() int { return int(v.sheet.page.entries[v.sheet.top()].file) }

func (v *View) nameFile() {
	if v.sheet.empty() {
		v.bar.show("", "")
		return
	}
	files, i := v.sheet.page.Files, v.current()
	v.files.mark(i)
	v.bar.show(pathLabel(files[i].Path), fmt.Sprintf("%s · %d of %d", countsLabel(files[i]), i+1, len(files)))
}

func (v *View) goToFile(file int) {
	if p := &v.sheet.page; file >= 0 && file < len(p.starts) {
		v.sheet.scrollTo(float64(p.tops[p.starts[file]]))
	}
}

func (v *View) stepFile(by int) {
	if !v.sheet.empty() {
		v.goToFile(max(v.current()+by, 0))
	}
}

func (v *View) toggleFiles() {
	if v.Size().Width >= wide {
		v.hideBeside = !v.hideBeside
	} else {
		v.showOver = !v.showOver
	}
	v.place(v.Size())
}

func (v *View) coverWithFiles(cover bool) {
	v.showOver = cover
	v.place(v.Size())
}

// copy takes the selected lines, or else the patch of the file that the bar names.
func (v *View) copy() {
	if v.sheet.empty() {
		return
	}
	text, lines := v.sheet.selected()
	told := "Copied " + present.Plural(lines, "line")
	if lines == 0 {
		text, told = v.sheet.page.Files[v.current()].Patch, "Copied this file's patch"
	}
	v.config.Clipboard.SetContent(text)
	v.bar.show(v.File(), told)
}

// Commands are the view's, for a palette and for their shortcuts.
func (v *View) Commands() kit.Commands {
	off := v.sheet.empty() || !v.Visible()
	chords := []*desktop.CustomShortcut{kit.Chord(fyne.KeyC), {KeyName: fyne.KeyC, Modifier: fyne.KeyModifierShortcutDefault}}
	return kit.Commands{
		{Label: "Copy from the diff", Chords: chords, Disabled: off, Run: v.copy},
		{Label: "Next file", Detail: "Right", Disabled: off, Run: func() { v.stepFile(1) }},
		{Label: "Previous file", Detail: "Left", Disabled: off, Run: func() { v.stepFile(-1) }},
		{Label: "Show or hide the files", Detail: "F", Disabled: off, Run: v.toggleFiles},
	}
}

// TypedKey reports whether the key was for the view.
func (v *View) TypedKey(key fyne.KeyName) bool {
	s := v.sheet
	if s.empty() {
		return false
	}
	if !s.Visible() && v.typedOnFiles(key) {
		return true
	}
	if step := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1}[key]; step != 0 && s.selection.made {
		s.moveSelection(step, kit.ShiftHeld())
		return true
	}
	row, page := math.Round(s.row()), max(math.Floor(s.screen())-1, 1)
	switch key {
	case fyne.KeyUp, fyne.KeyK:
		s.scrollTo(row - 1)
	case fyne.KeyDown, fyne.KeyJ:
		s.scrollTo(row + 1)
	case fyne.KeyPageUp:
		s.scrollTo(row - page)
	case fyne.KeyPageDown, fyne.KeySpace:
		s.scrollTo(max(min(row+page, s.end()), row))
	case fyne.KeyHome:
		s.scrollTo(0)
	case fyne.KeyEnd:
		s.scrollTo(s.end())
	case fyne.KeyRight:
		v.stepFile(1)
	case fyne.KeyLeft:
		v.stepFile(-1)
	case fyne.KeyF:
		v.toggleFiles()
	case fyne.KeyEscape:
		defer s.choose(selection{})
		return s.selection.made
	default:
		return false
	}
	return true
}

// typedOnFiles takes the keys of a list, while it covers the lines.
func (v *View) typedOnFiles(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyUp, fyne.KeyK:
		v.stepFile(-1)
	case fyne.KeyDown, fyne.KeyJ:
		v.stepFile(1)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyEscape:
		v.coverWithFiles(false)
	default:
		return false
	}
	return true
}

func (v *View) place(size fyne.Size) {
	height := size.Height - barHeight
	over, beside := size.Width < wide && v.showOver, size.Width >= wide && !v.hideBeside
	kit.SetVisible(v, v.files.Container, over || beside)
	kit.SetVisible(v, v.rule, beside)
	kit.SetVisible(v, v.sheet.Container, !over)
	v.bar.files.Set("Files", over || beside)
	kit.Put(v.bar.Container, 0, 0, size.Width, barHeight)
	listWidth, left := size.Width, float32(0)
	if beside {
		listWidth, left = filesWidth-1, filesWidth
	}
	kit.Put(v.files.Container, 0, barHeight, listWidth, height)
	kit.Put(v.rule, listWidth, barHeight, 1, height)
	kit.Put(v.sheet.Container, left, barHeight, size.Width-left, height)
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{v.sheet.Container, v.files.Container, v.rule, v.bar.Container}, Place: v.place}
}
