package dialog

import (
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"perch/internal/transcript"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

const (
	choiceHeight  = 30
	captionHeight = 26
	// mostChoices bounds the work that a huge folder causes. Typing finds the rest.
	mostChoices = 200
	// resumeKey stands for the shortcut to past conversations, so that it can wait its turn among the keys.
	resumeKey fyne.KeyName = "resume"
)

// Picker asks for the folder of a new session, and offers its past conversations.
type Picker struct {
	app  fyne.App
	home string
	past func(dir string) ([]transcript.Conversation, error)
	// background runs work that may block, and then its result on the UI thread.
	background func(work func() (done func()))
	open       *pickerWindow
}

// NewPicker returns a picker that browses from the user's home folder. It lets past block.
func NewPicker(app fyne.App, home string, past func(dir string) ([]transcript.Conversation, error)) *Picker {
	return &Picker{app: app, home: home, past: past, background: func(work func() func()) {
		go func() { kit.Do(work()) }()
	}}
}

// Pick shows the picker, or raises the one that is showing.
func (p *Picker) Pick(recent []string, picked func(sessions.Spec)) {
	if p.open != nil {
		native.Raise(p.open.window)
		return
	}
	p.open = newPickerWindow(p, folders{p.home, recent}, picked)
	w := p.open.window
	w.SetOnClosed(func() { p.open = nil })
	show(w, p.open.content, fyne.NewSize(580, 440))
	p.open.turnTo(nil)
}

type pickerWindow struct {
	picker  *Picker
	folders folders
	picked  func(sessions.Spec)
	// resuming is set while conversations are listed, and folderText is what the field held before.
	resuming   *conversations
	folderText string

	listing listing
	// current is the marked choice, or -1 for the typed folder.
	current int
	// queued are the keys that were typed before the listing caught up with the field.
	queued    []fyne.KeyName
	searching bool

	window                 fyne.Window
	content, column        *fyne.Container
	scroll                 *container.Scroll
	field                  *kit.Field
	lines                  []*choiceLine
	captions               []fyne.CanvasObject
	height                 float32
	heading, verdict, keys *kit.Text
	resume, back           *kit.Button
}

func newPickerWindow(picker *Picker, f folders, picked func(sessions.Spec)) *pickerWindow {
	p := &pickerWindow{
		picker: picker, folders: f, picked: picked, current: -1,
		window:  picker.app.NewWindow("New session"),
		field:   kit.NewField(""),
		heading: kit.NewText("", kit.Font{Size: 15, Bold: true}, kit.Ink),
		keys:    kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		verdict: kit.NewText("Looking for folders…", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	p.field.OnChanged, p.field.OnKey = p.search, p.typedKey
	p.field.OnChord = func(key fyne.KeyName) {
		if key == fyne.KeyR {
			p.typedKey(resumeKey)
		}
	}
	p.column = &fyne.Container{Layout: p}
	p.scroll = container.NewVScroll(p.column)
	// A click on anything else takes the keyboard from the field.
	p.window.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { p.focused().TypedKey(e) })
	p.window.Canvas().SetOnTypedRune(func(r rune) { p.focused().TypedRune(r) })

	p.resume = kit.NewButton("Past conversations…", func() { p.typedKey(resumeKey) })
	p.back = kit.NewButton("Folders", func() { p.turnTo(nil) })
	well := kit.NewBox(kit.Tile, 8)
	cancel := kit.NewButton("Cancel", p.window.Close)
	start := kit.NewButton("Start", func() { p.typedKey(fyne.KeyReturn) })
	start.SetPrimary(true)
	p.content = kit.Panel(func(size fyne.Size) {
		const top = 92
		width, bottom := size.Width-2*margin, size.Height-2*margin-kit.ButtonHeight
		kit.Put(p.heading, margin, margin-2, width, 22)
		side := p.resume.MinSize().Width
		kit.Put(p.field, margin, 48, width-side-8, 32)
		kit.Put(p.resume, margin+width-side, 48, side, 32)
		kit.Put(p.back, margin+width-side, 48, side, 32)
		kit.Put(well, margin, top, width, bottom-top)
		kit.Put(p.scroll, margin+4, top+4, width-8, bottom-top-8)
		width = placeButtons(size, cancel, start) - margin - 12
		kit.Put(p.verdict, margin, bottom+margin-4, width, 18)
		kit.Put(p.keys, margin, bottom+margin+14, width, 16)
	}, p.heading, p.field, p.resume, p.back, well, p.scroll, p.verdict, p.keys, cancel, start)
	return p
}

// turnTo lists a folder's conversations or, given nil, the folders again.
func (p *pickerWindow) turnTo(past *conversations) {
	heading, placeholder := "Which folder should Claude work in?", "Type a path, or part of a folder’s name"
	keys, text := "Enter starts · Tab looks inside · "+kit.ChordLabel(fyne.KeyR)+" for past conversations", p.folderText
	if p.resuming = past; past != nil {
		heading, placeholder = "Which conversation should Claude pick up?", "Type part of its title"
		keys, text, p.folderText = "Enter starts · arrows choose · Esc goes back", "", p.field.Text
	}
	p.heading.Set(heading, kit.Ink)
	p.keys.Set(keys, kit.Muted)
	kit.Reveal(p.content, p.resume, past == nil)
	kit.Reveal(p.content, p.back, past != nil)
	p.field.SetPlaceHolder(placeholder)
	p.focused().Replace(text)
	p.search(text)
}

func (p *pickerWindow) listConversations(dir string) {
	if dir != "" && p.resuming == nil {
		read := sync.OnceValues(func() ([]transcript.Conversation, error) { return p.picker.past(dir) })
		p.turnTo(&conversations{dir, present.Folder(dir, p.folders.home), read})
	}
}

func (p *pickerWindow) focused() *kit.Field {
	p.window.Canvas().Focus(p.field)
	return p.field
}

func (p *pickerWindow) search(text string) {
	p.searching = true
	resuming, list := p.resuming, p.folders.list
	if resuming != nil {
		list = resuming.list
	}
	p.picker.background(func() func() {
		found := list(text)
		return func() {
			if p.picker.open == p && text == p.field.Text && resuming == p.resuming && p.searching {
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
			switch c.kind {
			case childFolder:
				title = "FOLDERS IN " + c.place
			case pastConversation:
				title = "CONVERSATIONS IN " + p.resuming.place
			}
			caption := kit.NewText(title, kit.Font{Size: kit.ChipSize, Bold: true}, kit.Muted)
			kit.Put(caption, 10, p.height, 0, captionHeight)
			p.captions, p.height = append(p.captions, caption), p.height+captionHeight
		}
		line := newChoiceLine(c, func() { p.tapped(c) }, func() { p.listConversations(c.dir) })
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
	if target := p.target(); target.conversation != "" {
		p.verdict.Set("Pick up “"+target.name+"”", kit.Ink)
	} else if target.dir != "" {
		p.verdict.Set("Start in "+present.Folder(target.dir, p.folders.home), kit.Ink)
	} else {
		p.verdict.Set(p.listing.trouble, kit.Failed)
	}
}

// target is what Enter would start.
func (p *pickerWindow) target() choice {
	if p.current >= 0 {
		return p.listing.choices[p.current]
	}
	return choice{dir: p.listing.typed}
}

func (p *pickerWindow) typedKey(key fyne.KeyName) bool {
	var do func()
	switch key {
	case fyne.KeyEscape:
		if p.resuming != nil {
			p.turnTo(nil)
		} else {
			p.window.Close()
		}
		return true
	case resumeKey:
		do = func() { p.listConversations(p.target().dir) }
	case fyne.KeyDown:
		do = func() { p.mark(min(p.current+1, len(p.lines)-1)) }
	case fyne.KeyUp:
		do = func() { p.mark(max(p.current-1, -1)) }
	case fyne.KeyTab:
		do = func() { p.enter(p.target().dir) }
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
	if c.kind == recentFolder || c.kind == pastConversation {
		p.start(c)
	} else {
		p.enter(c.dir)
	}
}

func (p *pickerWindow) enter(dir string) {
	if dir != "" && p.resuming == nil {
		p.focused().Replace(p.folders.opened(dir))
	}
}

func (p *pickerWindow) start(c choice) {
	if c.dir != "" && p.picker.open == p {
		p.window.Close()
		p.picked(sessions.Spec{Dir: c.dir, Conversation: c.conversation})
	}
}
