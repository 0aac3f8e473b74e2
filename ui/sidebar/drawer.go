package sidebar

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/internal/api"
	"perch/internal/base/procid"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/ui/decide"
	"perch/ui/diffview"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

const (
	drawerWidth  = fullWidth - 2*tileMargin - textLeft - tileInset
	queuedOnTile = 3
)

// drawer is the part of a tile that opens for a request, a failed start, a cut-off turn, held and queued prompts and the reply field.
type drawer struct {
	sidebar *Sidebar
	id      sessions.ID
	panel   *fyne.Container
	height  float32

	// origin names the folder only if neither a heading nor the name does.
	origin     decide.Origin
	request    present.Request
	queue      []present.Queued
	heldPrompt present.HeldPrompt
	stalled    present.Step
	cutOff     bool
	adopting   procid.ID
	// form is the request once it has been fetched, and trouble why it could not be.
	form       *decide.Form
	fetchError string
	// sheet is the page of the form, as it was at page.
	sheet *decide.Sheet
	page  page
	reply *kit.Field // nil unless it is open
	stale bool

	controls kit.Controls
	guard    decide.ClickGuard
}

// page is all that a form's sheet depends on.
type page struct {
	form     *decide.Form
	revision int
	reviewed bool
	origin   decide.Origin
}

func newDrawer(s *Sidebar, id sessions.ID) *drawer {
	return &drawer{sidebar: s, id: id, panel: kit.Panel(func(fyne.Size) {}), guard: decide.ClickGuard{Now: s.now}}
}

func (d *drawer) set(row present.Row) {
	if row.Request.ID != d.request.ID || row.Request.Answerable != d.request.Answerable {
		d.dropForm()
		if row.Request.Answerable {
			d.fetch(row.Request.ID)
		}
	}
	if row.Gone {
		d.closeReply()
	}
	d.stale = d.stale || row.Request != d.request || row.HeldPrompt != d.heldPrompt || row.Stalled != d.stalled || !slices.Equal(row.Queue, d.queue)
	d.request, d.queue, d.heldPrompt, d.stalled = row.Request, row.Queue, row.HeldPrompt, row.Stalled
	d.stale = d.stale || row.CutOff != d.cutOff || adoptingOf(row) != d.adopting
	d.cutOff, d.adopting = row.CutOff, adoptingOf(row)
	d.origin = decide.Origin{Branch: row.Stats.Branch, Folder: filepath.Base(row.Folder)}
	if row.Group != "" || row.Folder == "" || d.origin.Folder == row.Name {
		d.origin.Folder = ""
	}
	d.layOutPage()
	if d.stale {
		d.stack()
	}
}

func (d *drawer) fetch(request string) {
	s := d.sidebar
	s.commands.Request(d.id, request, func(r decision.Request, err error) {
		if d.request.ID != request || !d.request.Answerable || d.form != nil {
			return
		}
		d.stale = true
		if err != nil {
			d.fetchError = "The request cannot be shown here: " + err.Error()
		} else {
			// The answer goes to the request that was shown, whichever is current by then.
			answer := func(a decision.Answer, failed func()) { s.commands.Answer(d.id, request, a, failed) }
			d.form, d.fetchError = decide.NewForm(r, answer, d.pageChanged), ""
		}
		s.draw()
	})
}

func (d *drawer) dropForm() {
	if review := d.sidebar.review; d.form != nil && review.Form() == d.form {
		review.Close()
	}
	d.form, d.fetchError = nil, ""
}

// pageChanged follows the user to another page of the form.
func (d *drawer) pageChanged() {
	s := d.sidebar
	s.hideHint()
	s.review.Follow()
	s.makeRoom(d.id)
	if d.sheet != nil && d.sheet.Field != nil {
		s.typeIn(d.id, d.sheet.Field, s.hasKeyboard)
	}
}

// layOutPage lays the form out afresh, if it is at another page.
func (d *drawer) layOutPage() {
	s := d.sidebar
	var now page
	if d.form != nil {
		now = page{d.form, d.form.Revision(), s.review.Form() == d.form, d.origin}
	}
	if now == d.page {
		return
	}
	if d.sheet != nil {
		s.doneTyping(d.sheet.Field)
	}
	d.page, d.sheet, d.stale = now, nil, true
	if d.form == nil {
		return
	}
	d.sheet = d.form.OnTile(decide.Surface{
		Guarded: d.guarded, TakeKeyboard: s.borrowKeyboard, Origin: d.origin,
		Hint: func(about fyne.CanvasObject, label string) func(bool) {
			return s.hintFor(about, func() popup.Note { return popup.Note{Title: label} })
		},
	}, drawerWidth, now.reviewed, d.guarded(d.openReview))
}

// ShowDiffs lets an edit be reviewed as a diff in those fonts, until ctx ends.
func (s *Sidebar) ShowDiffs(ctx context.Context, fonts diffview.Fonts, async kit.Async) {
	s.review.ShowDiffs(ctx, fonts, async)
}

func (d *drawer) openReview() {
	s := d.sidebar
	if t := s.list.tiles[d.id]; t != nil && d.form != nil {
		s.review.Open(d.form, t.Name, s.onScreen(t), func(url string) { s.commands.OpenLink(d.id, url) }, s.keyboardBack())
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
	} else if d.request.ID != "" && (!d.request.Answerable || d.fetchError != "") {
		column.Add(d.fetchError, chipFont(), kit.Failed, 6)
		column.AddButtons(tileInset, d.button("Open terminal", func() { d.sidebar.commands.Open(d.id) }))
	}
	if d.request.Others > 0 && column.Y > 0 {
		column.Y -= 4
		column.Add(present.Plural(d.request.Others, "more request"), chipFont(), kit.Muted, 6)
	}
	d.addHeld(&column)
	d.addContinue(&column)
	d.addTakeOver(&column)
	if d.stalled != 0 {
		d.addRetry(&column)
	} else {
		d.addQueue(&column)
	}
	if d.reply != nil {
		column.Put(d.reply, d.reply.MinSize().Height, 3)
		column.Add("Enter sends · Shift+Enter for a new line", chipFont(), kit.Muted, 6)
	}
	d.panel.Objects, d.height = column.Objects, column.Y
	d.guard.Reset()
	canvas.Refresh(d.sidebar.back)
}

func (d *drawer) addHeld(column *kit.Column) {
	if !d.heldPrompt.Exists() {
		return
	}
	commands, held := d.sidebar.commands, d.heldPrompt.HeldPrompt
	addPrompt(column, d.heldPrompt.Quote(), d.heldPrompt.Reason())
	there := d.button("Send there", func() { commands.SendThere(held) })
	there.SetPrimary(true)
	column.AddButtons(tileInset, there,
		d.button("Send here", func() { commands.SendHere(held) }), d.button("Dismiss", func() { commands.DismissHeld(held) }))
}

func (d *drawer) addContinue(column *kit.Column) {
	if !d.cutOff {
		return
	}
	commands := d.sidebar.commands
	resume := d.button("Continue", func() { commands.Call(api.Continue, d.id, "The turn could not be continued") })
	resume.SetPrimary(true)
	column.AddButtons(tileInset, resume, d.button("Dismiss", func() { commands.Call(api.DismissCutOff, d.id, "The mark could not be removed") }))
}

// addRetry shows the prompt of a start that has failed, and the ways on.
func (d *drawer) addRetry(column *kit.Column) {
	commands := d.sidebar.commands
	retry := d.button("Retry", func() { commands.Restart(d.id) })
	retry.SetPrimary(true)
	buttons := []*kit.Button{retry}
	if d.stalled == present.SettingUp {
		buttons = append(buttons, d.button("Start anyway", func() { commands.Call(api.SkipSetup, d.id, "The session could not be started") }))
	}
	if len(d.queue) > 0 {
		addPrompt(column, "“"+d.queue[0].Text+"”", d.queue[0].Reason)
		if d.stalled == present.MakingWorktree {
			buttons = append(buttons, d.button("Copy prompt", func() { commands.CopyFirstPrompt(d.id) }))
		}
	}
	column.AddButtons(tileInset, buttons...)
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
