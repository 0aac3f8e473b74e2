package dialog

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"perch/internal/api"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

const (
	fieldHeight, fieldGap = 32, 8

	choiceHeight  = 30
	captionHeight = 26
	// maxChoices bounds the work that a huge folder causes. Typing finds the rest.
	maxChoices = 200
)

// Picker asks for a folder.
type Picker struct {
	app     fyne.App
	home    string
	machine *api.Client
	async   kit.Async
	open    *pickerWindow
}

// NewPicker returns a picker that browses a machine's folders from the user's home folder.
func NewPicker(app fyne.App, home string, machine *api.Client) *Picker {
	return &Picker{app: app, home: home, machine: machine, async: kit.InBackground}
}

// Browse asks for a folder on a machine, or raises the window that does. The recent folders are this machine's, whose name is empty.
func (p *Picker) Browse(machine string, recent []string, chosen func(dir string)) {
	if p.open != nil && p.open.machine != machine {
		p.open.window.Close()
		p.open = nil
	}
	if p.open != nil {
		p.open.chosen = chosen // the form that asked before may have closed
		native.Raise(p.open.window)
		return
	}
	w := newPickerWindow(p, machine, folders{recent, p.home, p.machine}.on(machine), chosen)
	p.open = w
	native.OnClosed(w.window, func() {
		if p.open == w {
			p.open = nil
		}
	})
	show(w.window, w.content, fyne.NewSize(600, 500))
	w.focused()
	w.search("")
}

type pickerWindow struct {
	picker  *Picker
	machine string
	folders folders
	chosen  func(dir string)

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
	status          *message
	lines           []*choiceLine
	height          float32
}

func newPickerWindow(picker *Picker, machine string, f folders, chosen func(string)) *pickerWindow {
	p := &pickerWindow{
		picker: picker, machine: machine, folders: f, chosen: chosen, current: -1, status: newMessage(),
		window: picker.app.NewWindow("Choose a folder"), field: kit.NewField("Type a path, or part of a folder’s name"),
	}
	p.status.set("Looking for folders…", kit.Muted)
	p.field.OnChanged, p.field.OnKey = p.search, p.typedKey
	p.column = &fyne.Container{Layout: p}
	p.scroll = container.NewVScroll(p.column)
	// A click on anything else takes the keyboard from the field.
	p.window.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { p.focused().TypedKey(e) })
	p.window.Canvas().SetOnTypedRune(func(r rune) { p.focused().TypedRune(r) })
	p.layOut()
	return p
}

func (p *pickerWindow) layOut() {
	question := "Which folder?"
	if p.machine != "" {
		question = "Which folder on " + p.machine + "?"
	}
	heading := kit.NewText(question, kit.Font{Size: 15, Bold: true}, kit.Ink)
	keys := kit.NewText("Enter chooses · Tab looks inside", kit.Font{Size: kit.ChipSize}, kit.Muted)
	well, cancel := kit.NewBox(kit.Tile, 8), kit.NewButton("Cancel", p.window.Close)
	choose := kit.NewButton("Choose", func() { p.typedKey(fyne.KeyReturn) })
	choose.SetPrimary(true)
	p.content = kit.Panel(func(size fyne.Size) {
		const top = 92
		width, foot := size.Width-2*margin, size.Height-margin-kit.ButtonHeight
		bottom := p.status.placeAbove(foot-fieldGap, width) - 10
		kit.Put(heading, margin, margin-2, width, 22)
		kit.Put(p.field, margin, 48, width, fieldHeight)
		kit.Put(well, margin, top, width, bottom-top)
		kit.Put(p.scroll, margin+4, top+4, width-8, bottom-top-8)
		kit.Put(keys, margin, foot, placeButtons(size, cancel, choose)-margin-12, kit.ButtonHeight)
	}, heading, p.field, well, p.scroll, p.status.panel, keys, cancel, choose)
}

func (p *pickerWindow) focused() *kit.Field {
	p.window.Canvas().Focus(p.field)
	return p.field
}

func (p *pickerWindow) search(text string) {
	p.searching = true
	p.picker.async(func() func() {
		found := p.folders.list(text)
		return func() {
			if p.picker.open == p && text == p.field.Text && p.searching {
				p.show(found)
			}
		}
	})
}

func (p *pickerWindow) show(l listing) {
	l.choices = l.choices[:min(len(l.choices), maxChoices)]
	p.listing, p.searching = l, false
	p.lines, p.height, p.column.Objects = nil, 0, nil
	for i, c := range l.choices {
		if c.kind != parentFolder && (i == 0 || c.kind != l.choices[i-1].kind) {
			title := "RECENT"
			if c.kind == childFolder {
				title = "FOLDERS IN " + c.place
			}
			caption := kit.NewText(title, kit.Font{Size: kit.ChipSize, Bold: true}, kit.Muted)
			kit.Put(caption, 10, p.height, 0, captionHeight)
			p.column.Objects, p.height = append(p.column.Objects, caption), p.height+captionHeight
		}
		line := newChoiceLine(c, func() { p.tapped(c) })
		kit.Put(line, 0, p.height, 0, choiceHeight)
		p.lines, p.column.Objects, p.height = append(p.lines, line), append(p.column.Objects, line), p.height+choiceHeight
	}
	p.scroll.Offset = fyne.Position{}
	p.scroll.Refresh()
	p.mark(l.first())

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
		p.status.set("Choose "+present.Folder(dir, p.folders.home), kit.Ink)
	} else {
		p.status.set(p.listing.emptyReason, kit.Failed)
	}
	p.content.Layout.Layout(nil, p.content.Size())
	p.status.panel.Refresh()
}

// target is the folder that Enter would choose.
func (p *pickerWindow) target() string {
	if p.current >= 0 {
		return p.listing.choices[p.current].dir
	}
	return p.listing.typed
}
