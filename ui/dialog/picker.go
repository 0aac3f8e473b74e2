package dialog

import (
	"context"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions/agent"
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
	// resumeKey stands for the shortcut to past conversations, so that it can wait its turn among the keys.
	resumeKey fyne.KeyName = "resume"
)

// Picker asks for the folder of a new session, and offers its past conversations.
type Picker struct {
	app     fyne.App
	home    string
	machine *api.Client
	// background runs work that may block, and then its result on the UI thread.
	background func(work func() (done func()))
	open       *pickerWindow
}

// NewPicker returns a picker that browses a machine's folders from the user's home folder.
func NewPicker(app fyne.App, home string, machine *api.Client) *Picker {
	return &Picker{app: app, home: home, machine: machine, background: func(work func() func()) {
		go func() { kit.Do(work()) }()
	}}
}

// Pick asks where to start a session, or raises the window that does.
func (p *Picker) Pick(places Places, start Starter) { p.show("New session", places, start, false) }

// Browse only asks for a folder.
func (p *Picker) Browse(recent []string, chosen func(dir string)) {
	p.show("Choose a folder", Places{Recent: recent}, func(start service.Start, done func(error)) func() {
		done(nil)
		chosen(start.Dir)
		return nil
	}, true)
}

func (p *Picker) show(title string, places Places, start Starter, browsing bool) {
	if p.open != nil {
		p.open.starter = start // the form that asked before may have closed
		if places.Preferred != "" {
			p.open.folders.Places, p.open.folderText = places, ""
			p.open.setMode(nil)
		}
		native.Raise(p.open.window)
		return
	}
	w := newPickerWindow(p, title, folders{places, p.home, p.machine}, start, browsing)
	p.open = w
	native.OnClosed(w.window, func() {
		p.open = nil
		if w.cancel != nil {
			w.cancel()
		}
	})
	show(w.window, w.content, fyne.NewSize(600, 500))
	w.setMode(nil)
}

type pickerWindow struct {
	picker  *Picker
	folders folders
	starter Starter
	// browsing says that only a folder is asked for.
	browsing bool
	// cancel is set while a session is being started.
	cancel func()
	// resuming is set while conversations are listed, and folderText is what the field held before.
	resuming   *conversations
	folderText string

	listing listing
	// current is the marked choice, or -1 for the typed folder.
	current int
	// queued are the keys that were typed before the listing caught up with the field.
	queued    []fyne.KeyName
	searching bool

	window                     fyne.Window
	content, column            *fyne.Container
	scroll                     *container.Scroll
	field, branch              *kit.Field
	status                     *message
	lines                      []*choiceLine
	captions                   []fyne.CanvasObject
	height                     float32
	heading, branchLabel, keys *kit.Text
	resume, back               *kit.Button
}

func newPickerWindow(picker *Picker, title string, f folders, start Starter, browsing bool) *pickerWindow {
	p := &pickerWindow{
		picker: picker, folders: f, starter: start, browsing: browsing, current: -1,
		window:  picker.app.NewWindow(title),
		field:   kit.NewField(""),
		heading: kit.NewText("", kit.Font{Size: 15, Bold: true}, kit.Ink),
		keys:    kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		status:  newMessage(),

		branch:      kit.NewField("Name a branch, or leave empty to work in the folder (" + kit.ChordLabel(fyne.KeyB) + ")"),
		branchLabel: kit.NewText("New worktree", kit.Font{Size: kit.NameSize}, kit.Muted),
	}
	p.status.set("Looking for folders…", kit.Muted)
	p.field.OnChanged, p.field.OnKey = p.search, p.typedKey
	p.field.OnChord = p.typedChord
	p.column = &fyne.Container{Layout: p}
	p.scroll = container.NewVScroll(p.column)
	// A click on anything else takes the keyboard from the field.
	p.window.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { p.focused().TypedKey(e) })
	p.window.Canvas().SetOnTypedRune(func(r rune) { p.focused().TypedRune(r) })

	p.branch.OnChanged = func(string) { p.showPreview() }
	p.branch.OnKey, p.branch.OnChord = p.typedInBranch, p.typedChord
	p.layOut()
	return p
}

func (p *pickerWindow) layOut() {
	p.resume = kit.NewButton("Past conversations…", func() { p.typedKey(resumeKey) })
	p.back = kit.NewButton("Folders", func() { p.setMode(nil) })
	well, label := kit.NewBox(kit.Tile, 8), "Start"
	if p.browsing {
		label = "Choose"
	}
	cancel := kit.NewButton("Cancel", p.window.Close)
	start := kit.NewButton(label, func() { p.typedKey(fyne.KeyReturn) })
	start.SetPrimary(true)
	p.content = kit.Panel(func(size fyne.Size) {
		const top = 92
		width, foot := size.Width-2*margin, size.Height-margin-kit.ButtonHeight
		kit.Put(p.heading, margin, margin-2, width, 22)
		side := p.resume.MinSize().Width
		if p.browsing {
			side = -fieldGap
		}
		kit.Put(p.field, margin, 48, width-side-fieldGap, fieldHeight)
		kit.Put(p.resume, margin+width-side, 48, side, fieldHeight)
		kit.Put(p.back, margin+width-side, 48, side, fieldHeight)
		bottom := p.status.placeAbove(foot-fieldGap, width) - 10
		if p.branch.Visible() {
			bottom -= fieldHeight
			indent := p.branchLabel.Width() + 12
			kit.Put(p.branchLabel, margin, bottom, indent, fieldHeight)
			kit.Put(p.branch, margin+indent, bottom, width-indent, fieldHeight)
			bottom -= 12
		}
		kit.Put(well, margin, top, width, bottom-top)
		kit.Put(p.scroll, margin+4, top+4, width-8, bottom-top-8)
		kit.Put(p.keys, margin, foot, placeButtons(size, cancel, start)-margin-12, kit.ButtonHeight)
	}, p.heading, p.field, p.resume, p.back, well, p.scroll, p.branchLabel, p.branch, p.status.panel, p.keys, cancel, start)
}

// setMode lists a folder's conversations or, given nil, the folders again.
func (p *pickerWindow) setMode(past *conversations) {
	heading, placeholder := "Which folder should Claude work in?", "Type a path, or part of a folder’s name"
	keys, text := "Enter starts · Tab looks inside · "+kit.ChordLabel(fyne.KeyR)+" for past conversations", p.folderText
	p.resuming = past
	if past != nil {
		heading, placeholder = "Which conversation should Claude resume?", "Type part of its title"
		keys, text, p.folderText = "Enter starts · arrows choose · Esc goes back", "", p.field.Text
	} else if p.browsing {
		heading, keys = "Which folder?", "Enter chooses · Tab looks inside"
	}
	p.heading.Set(heading, kit.Ink)
	p.keys.Set(keys, kit.Muted)
	for _, o := range []fyne.CanvasObject{p.resume, p.branchLabel, p.branch} {
		kit.SetVisible(p.content, o, past == nil && !p.browsing)
	}
	kit.SetVisible(p.content, p.back, past != nil)
	p.field.SetPlaceHolder(placeholder)
	p.focused().Replace(text)
	p.search(text)
}

func (p *pickerWindow) listConversations(c choice) {
	if dir := c.dir; dir != "" && p.resuming == nil && !p.browsing {
		read := sync.OnceValues(func() ([]agent.Conversation, error) {
			return api.PastConversations.Call(context.Background(), p.picker.machine, dir)
		})
		p.setMode(&conversations{dir, present.Folder(dir, p.folders.home), c.workspace, read})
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
	l.choices = l.choices[:min(len(l.choices), maxChoices)]
	p.listing, p.searching = l, false
	p.lines, p.captions, p.height = nil, nil, 0
	var objects []fyne.CanvasObject
	for i, c := range l.choices {
		if c.kind != parentFolder && (i == 0 || c.kind != l.choices[i-1].kind) {
			title := "RECENT"
			switch c.kind {
			case workspaceFolder:
				title = "WORKSPACES"
			case childFolder:
				title = "FOLDERS IN " + c.place
			case pastConversation:
				title = "CONVERSATIONS IN " + p.resuming.place
			}
			caption := kit.NewText(title, kit.Font{Size: kit.ChipSize, Bold: true}, kit.Muted)
			kit.Put(caption, 10, p.height, 0, captionHeight)
			p.captions, p.height = append(p.captions, caption), p.height+captionHeight
		}
		var past func()
		if c.isReady() && p.resuming == nil && !p.browsing {
			past = func() { p.listConversations(c) }
		}
		line := newChoiceLine(c, func() { p.tapped(c) }, past)
		kit.Put(line, 0, p.height, 0, choiceHeight)
		p.lines, objects, p.height = append(p.lines, line), append(objects, line), p.height+choiceHeight
	}
	objects = append(objects, p.captions...)
	p.column.Objects = objects
	p.scroll.Offset = fyne.Position{}
	p.scroll.Refresh()

	p.mark(p.folders.first(l))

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
	p.showPreview()
}

// target is what Enter would start.
func (p *pickerWindow) target() choice {
	if p.current >= 0 {
		return p.listing.choices[p.current]
	}
	return choice{dir: p.listing.typed}
}
