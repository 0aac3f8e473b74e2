package dialog

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

const (
	choiceHeight  = 30
	captionHeight = 26
	// mostChoices bounds the work that a huge folder causes. Typing finds the rest.
	mostChoices = 200
)

// Picker asks for the folder of a new session.
type Picker struct {
	app  fyne.App
	home string
	// background runs work that may block, and then its result on the UI thread.
	background func(work func() (done func()))
	open       *pickerWindow
}

// NewPicker returns a picker that browses from the user's home folder.
func NewPicker(app fyne.App, home string) *Picker {
	return &Picker{app: app, home: home, background: func(work func() func()) {
		go func() { kit.Do(work()) }()
	}}
}

// Pick shows the picker, or raises the one that is showing.
func (p *Picker) Pick(recent []string, picked func(dir string)) {
	if p.open != nil {
		native.Raise(p.open.window)
		return
	}
	p.open = newPickerWindow(p, folders{p.home, recent}, picked)
	w := p.open.window
	w.SetOnClosed(func() { p.open = nil })
	show(w, p.open.content, fyne.NewSize(520, 440))
	w.Canvas().Focus(p.open.field)
	p.open.search("")
}

type pickerWindow struct {
	picker  *Picker
	folders folders
	picked  func(dir string)

	listing listing
	// current is the marked choice, or -1 for the typed folder.
	current int
	// queued are the keys that were typed before the listing caught up with the field.
	queued    []fyne.KeyName
	searching bool

	window          fyne.Window
	content, column *fyne.Container
	scroll          *container.Scroll
	field           *kit.Field
	lines           []*choiceLine
	captions        []fyne.CanvasObject
	height          float32
	verdict         *kit.Text
}

func newPickerWindow(picker *Picker, f folders, picked func(string)) *pickerWindow {
	p := &pickerWindow{
		picker: picker, folders: f, picked: picked, current: -1,
		window:  picker.app.NewWindow("New session"),
		field:   kit.NewField("Type a path, or part of a folder’s name"),
		verdict: kit.NewText("Looking for folders…", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	p.field.OnChanged, p.field.OnKey = p.search, p.typedKey
	p.column = &fyne.Container{Layout: p}
	p.scroll = container.NewVScroll(p.column)
	// A click on anything else takes the keyboard from the field.
	p.window.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { p.focused().TypedKey(e) })
	p.window.Canvas().SetOnTypedRune(func(r rune) { p.focused().TypedRune(r) })

	heading := kit.NewText("Which folder should Claude work in?", kit.Font{Size: 15, Bold: true}, kit.Ink)
	keys := kit.NewText("Enter starts · Tab looks inside · arrows choose", kit.Font{Size: kit.ChipSize}, kit.Muted)
	well := kit.NewBox(kit.Tile, 8)
	cancel := kit.NewButton("Cancel", p.window.Close)
	start := kit.NewButton("Start", func() { p.typedKey(fyne.KeyReturn) })
	start.SetPrimary(true)
	p.content = kit.Panel(func(size fyne.Size) {
		const top = 92
		width, bottom := size.Width-2*margin, size.Height-2*margin-kit.ButtonHeight
		kit.Put(heading, margin, margin-2, width, 22)
		kit.Put(p.field, margin, 48, width, 32)
		kit.Put(well, margin, top, width, bottom-top)
		kit.Put(p.scroll, margin+4, top+4, width-8, bottom-top-8)
		width = placeButtons(size, cancel, start) - margin - 12
		kit.Put(p.verdict, margin, bottom+margin-4, width, 18)
		kit.Put(keys, margin, bottom+margin+14, width, 16)
	}, heading, p.field, well, p.scroll, p.verdict, keys, cancel, start)
	return p
}

func (p *pickerWindow) focused() *kit.Field {
	p.window.Canvas().Focus(p.field)
	return p.field
}

func (p *pickerWindow) search(text string) {
	p.searching = true
	p.picker.background(func() func() {
		found := p.folders.list(text)
		return func() {
			if p.picker.open == p && text == p.field.Text {
				p.show(found)
			}
		}
	})
}

func (p *pickerWindow) show(l listing) {
	l.choices = l.choices[:min(len(l.choices), mostChoices)]
	p.listing, p.searching = l, false
	p.lines, p.captions, p.height = nil, nil, 0
	var objects []fyne.CanvasObject
	for i, c := range l.choices {
		if c.kind != parentFolder && (i == 0 || c.kind != l.choices[i-1].kind) {
			title := "RECENT"
			if c.kind == childFolder {
				title = "FOLDERS IN " + c.place
			}
			caption := kit.NewText(title, kit.Font{Size: kit.ChipSize, Bold: true}, kit.Muted)
			kit.Put(caption, 10, p.height, 0, captionHeight)
			p.captions, p.height = append(p.captions, caption), p.height+captionHeight
		}
		line := newChoiceLine(c, func() { p.tapped(c) })
		kit.Put(line, 0, p.height, 0, choiceHeight)
		p.lines, objects, p.height = append(p.lines, line), append(objects, line), p.height+choiceHeight
	}
	objects = append(objects, p.captions...)
	p.column.Objects = objects
	p.scroll.Offset = fyne.Position{}
	p.scroll.Refresh()

	first := -1
	if len(l.choices) > 0 && (l.typed == "" || l.choices[0].kind == recentFolder) {
		first = 0
	}
	p.mark(first)

	queued := p.queued
	p.queued = nil
	for _, key := range queued {
		p.typedKey(key)
	}
}

// Layout and MinSize make the window its column's layout.
func (p *pickerWindow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, o := range objects {
		o.Resize(fyne.NewSize(size.Width-2*o.Position().X, o.Size().Height))
	}
}

func (p *pickerWindow) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, p.height) }

func (p *pickerWindow) mark(current int) {
	p.current = current
	for i, line := range p.lines {
		line.setMarked(i == current)
	}
	if current >= 0 {
		kit.ScrollTo(p.scroll, p.lines[current].Position().Y-captionHeight, captionHeight+choiceHeight)
	}
	if dir := p.target(); dir != "" {
		p.verdict.Set("Start in "+present.Folder(dir, p.folders.home), kit.Ink)
	} else {
		p.verdict.Set(p.listing.trouble, kit.Failed)
	}
}

// target is the folder that Enter would start in.
func (p *pickerWindow) target() string {
	if p.current >= 0 {
		return p.listing.choices[p.current].dir
	}
	return p.listing.typed
}

func (p *pickerWindow) typedKey(key fyne.KeyName) bool {
	var do func()
	switch key {
	case fyne.KeyEscape:
		p.window.Close()
		return true
	case fyne.KeyDown:
		do = func() { p.mark(min(p.current+1, len(p.lines)-1)) }
	case fyne.KeyUp:
		do = func() { p.mark(max(p.current-1, -1)) }
	case fyne.KeyTab:
		do = func() { p.enter(p.target()) }
	case fyne.KeyReturn, fyne.KeyEnter:
		do = func() { p.start(p.target()) }
	default:
		return false
	}
	if p.searching {
		p.queued = append(p.queued, key)
	} else {
		do()
	}
	return true
}

func (p *pickerWindow) tapped(c choice) {
	if c.kind == recentFolder {
		p.start(c.dir)
	} else {
		p.enter(c.dir)
	}
}

func (p *pickerWindow) enter(dir string) {
	if dir != "" {
		p.focused().Replace(p.folders.opened(dir))
	}
}

func (p *pickerWindow) start(dir string) {
	if dir != "" && p.picker.open == p {
		p.window.Close()
		p.picked(dir)
	}
}
