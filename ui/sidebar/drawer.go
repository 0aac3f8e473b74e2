package sidebar

import (
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/sessions"
	"perch/sessions/decision"
	"perch/ui/decide"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

const (
	drawerWidth  = fullWidth - 2*tileMargin - textLeft - tileInset
	queuedOnTile = 3
)

// drawer is the part of a tile that opens for a request, held and queued prompts and the reply field.
type drawer struct {
	sidebar *Sidebar
	id      sessions.ID
	panel   *fyne.Container
	height  float32

	// where names the folder, if neither a heading nor the name does.
	where string
	ask   present.Ask
	queue []present.Queued
	held  present.Held
	// form is the request once it has been fetched, and trouble why it could not be.
	form    *decide.Form
	trouble string
	// sheet is the page of the form, as it was at page.
	sheet *decide.Sheet
	page  page
	reply *kit.Field // nil unless it is open
	stale bool

	controls kit.Controls
	guard    decide.Guard
}

// page is all that a form's sheet depends on.
type page struct {
	form     *decide.Form
	turns    int
	reviewed bool
}

func newDrawer(s *Sidebar, id sessions.ID) *drawer {
	return &drawer{sidebar: s, id: id, panel: kit.Panel(func(fyne.Size) {}), guard: decide.Guard{Now: s.now}}
}

func (d *drawer) set(row present.Row) {
	if row.Ask.ID != d.ask.ID || row.Ask.Held != d.ask.Held {
		d.dropForm()
		if row.Ask.Held {
			d.fetch(row.Ask.ID)
		}
	}
	if row.Gone {
		d.closeReply()
	}
	d.stale = d.stale || row.Ask != d.ask || row.Held != d.held || !slices.Equal(row.Queue, d.queue)
	d.ask, d.queue, d.held = row.Ask, row.Queue, row.Held
	if d.where = filepath.Base(row.Folder); row.Group != "" || d.where == row.Name {
		d.where = ""
	}
	if d.turn(); d.stale {
		d.stack()
	}
}

func (d *drawer) fetch(request string) {
	s := d.sidebar
	s.commands.Request(d.id, request, func(r decision.Request, err error) {
		if d.ask.ID != request || !d.ask.Held || d.form != nil {
			return
		}
		if d.stale = true; err != nil {
			d.trouble = "The request cannot be shown here: " + err.Error()
		} else {
			// The answer goes to the request that was shown, whichever is current by then.
			answer := func(a decision.Answer, failed func()) { s.commands.Answer(d.id, request, a, failed) }
			d.form, d.trouble = decide.NewForm(r, answer, d.turned), ""
		}
		s.draw()
	})
}

func (d *drawer) dropForm() {
	if review := d.sidebar.review; d.form != nil && review.Form() == d.form {
		review.Close()
	}
	d.form, d.trouble = nil, ""
}

// turned follows the user to another page of the form.
func (d *drawer) turned() {
	s := d.sidebar
	s.hideHint()
	s.review.Follow()
	if s.makeRoom(d.id); d.sheet != nil && d.sheet.Field != nil {
		s.typeIn(d.id, d.sheet.Field, s.hasKeyboard)
	}
}

// turn lays the form out afresh, if it is at another page.
func (d *drawer) turn() {
	s := d.sidebar
	var now page
	if d.form != nil {
		now = page{d.form, d.form.Turns(), s.review.Form() == d.form}
	}
	if now == d.page {
		return
	}
	if d.sheet != nil {
		s.doneTyping(d.sheet.Field)
	}
	if d.page, d.sheet, d.stale = now, nil, true; d.form == nil {
		return
	}
	d.sheet = d.form.OnTile(decide.Surface{
		Guarded: d.guarded, TakeKeyboard: s.borrowKeyboard, Where: d.where,
		Hint: func(about fyne.CanvasObject, label string) func(bool) {
			return s.hintFor(about, func() popup.Note { return popup.Note{Title: label} })
		},
	}, drawerWidth, now.reviewed, d.guarded(d.openReview))
}

func (d *drawer) openReview() {
	s := d.sidebar
	if t := s.list.tiles[d.id]; t != nil && d.form != nil {
		s.review.Open(d.form, t.Name, s.onScreen(t), s.keyboardBack())
	}
}

// stack puts the parts one below another.
func (d *drawer) stack() {
	d.controls.Unmark()
	d.stale, d.controls = false, kit.Controls{}
	column := kit.Column{Width: drawerWidth}
	if d.sheet != nil {
		column.Objects, column.Y = slices.Clone(d.sheet.Objects), d.sheet.Y+tileInset
		for _, control := range d.sheet.Controls {
			d.controls.Add(control)
		}
	} else if d.ask.ID != "" && (!d.ask.Held || d.trouble != "") {
		column.Add(d.trouble, chipFont(), kit.Failed, 6)
		column.AddButtons(tileInset, d.button("Open terminal", func() { d.sidebar.commands.Open(d.id) }))
	}
	if d.ask.Behind > 0 && column.Y > 0 {
		column.Y -= 4
		column.Add(present.Several(d.ask.Behind, "more request"), chipFont(), kit.Muted, 6)
	}
	d.addHeld(&column)
	d.addQueue(&column)
	if d.reply != nil {
		column.Put(d.reply, d.reply.MinSize().Height, tileInset)
	}
	d.panel.Objects, d.height = column.Objects, column.Y
	d.guard.Disturb()
	canvas.Refresh(d.sidebar.back)
}

func (d *drawer) addHeld(column *kit.Column) {
	if !d.held.Is() {
		return
	}
	commands, held := d.sidebar.commands, d.held.Held
	addPrompt(column, d.held.Quote(), d.held.Reason())
	there := d.button("Send there", func() { commands.SendThere(held) })
	there.SetPrimary(true)
	column.AddButtons(tileInset, there,
		d.button("Send here", func() { commands.SendHere(held) }), d.button("Dismiss", func() { commands.DismissHeld(held) }))
}

// addPrompt shows a prompt that has not been sent, and why.
func addPrompt(column *kit.Column, quote, reason string) {
	font := kit.Font{Size: kit.TailSize}
	column.Put(kit.NewBox(kit.Border, 0), 1, 5)
	column.Put(kit.NewText(quote, font, kit.Ink), font.LineHeight(), 0)
	column.Add(reason, chipFont(), kit.Muted, 5)
}

func (d *drawer) addQueue(column *kit.Column) {
	commands := d.sidebar.commands
	for _, q := range d.queue[:min(len(d.queue), queuedOnTile)] {
		addPrompt(column, "“"+q.Text+"”", q.Reason)
		buttons := []*kit.Button{d.button("Cancel", func() { commands.CancelSend(d.id, q.ID) })}
		if q.MayForce {
			buttons = append(buttons, d.button("Send anyway", func() { commands.SendAnyway(d.id, q.ID) }))
		}
		column.AddButtons(tileInset, buttons...)
	}
	if more := len(d.queue) - queuedOnTile; more > 0 {
		column.Add(fmt.Sprintf("and %d more queued", more), chipFont(), kit.Muted, 8)
	}
}

func (d *drawer) button(label string, do func()) *kit.Button {
	b := kit.NewButton(label, d.guarded(do))
	d.controls.Add(b)
	return b
}

// guarded lets a press count only if the whole drawer has been in view, and still, for a moment.
func (d *drawer) guarded(do func()) func() {
	s := d.sidebar
	return s.click(func() {
		if s.list.revealDrawer(d.id) && d.guard.Ready() {
			do()
		}
	})
}

// isTypedIn reports whether one of the drawer's fields has the keyboard.
func (d *drawer) isTypedIn() bool {
	return d.sidebar.hasFocus(d.reply) || d.sheet != nil && d.sidebar.hasFocus(d.sheet.Field)
}
