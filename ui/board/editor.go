package board

import (
	"cmp"
	"errors"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/board"
	"perch/internal/plain"
	"perch/internal/workspace"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/palette"
)

// theirsFollows divides what was typed from what somebody else saved meanwhile.
const theirsFollows = "\n\n======= saved elsewhere meanwhile =======\n\n"

// A cardKey has no card for the one that a workspace is about to get.
type cardKey struct {
	workspace workspace.ID
	card      board.ID
}

type content struct{ title, kind, step, body string }

// A draft is a card being written. It is kept when its window closes, until it is saved or discarded.
type draft struct {
	cardKey
	layout board.Layout
	// Only what differs between typed and base is saved, so an outside edit to the rest stands.
	base, typed content
	// onDisk is the body that the file is known to have.
	onDisk string
}

func (d *draft) name() string {
	if title := plain.Line(d.typed.title, 60); title != "" {
		return "“" + title + "”"
	}
	return "a card"
}

func (d *draft) changes() (e board.Edit) {
	changed := func(typed, base string) *string {
		if typed == base {
			return nil
		}
		return &typed
	}
	e.Title, e.Kind, e.Step = changed(d.typed.title, d.base.title), changed(d.typed.kind, d.base.kind), changed(d.typed.step, d.base.step)
	if e.Body = changed(d.typed.body, d.base.body); e.Body != nil {
		e.IfBody = new(d.onDisk)
	}
	return e
}

// edit opens a card, or for the zero one a new card, whose id it then gives to filed.
func (d *Desk) edit(id workspace.ID, c board.Card, layout board.Layout, filed func(board.ID)) {
	key := cardKey{id, c.ID}
	kept := d.drafts[key]
	if kept == nil {
		base := content{c.Title, cmp.Or(c.Kind, layout.Kinds[0]), cmp.Or(c.Step, layout.Steps[0].Name), c.Body}
		kept = &draft{cardKey: key, base: base, typed: base, onDisk: c.Body}
	}
	kept.layout = layout
	d.write(kept, filed)
}

// keep holds on to a draft for as long as it has anything to lose.
func (d *Desk) keep(kept *draft) {
	if d.drafts == nil {
		d.drafts = map[cardKey]*draft{}
	}
	if d.drafts[kept.cardKey] = kept; kept.typed == kept.base {
		delete(d.drafts, kept.cardKey)
	}
	d.drafted.Set(struct{}{})
}

// editor is the form that writes a draft.
type editor struct {
	*form.Form
	desk        *Desk
	draft       *draft
	title, body *kit.Field
	kind, step  func() string
	filed       func(board.ID)
}

func (d *Desk) write(kept *draft, filed func(board.ID)) {
	title, verb := "Edit card", "Save"
	if kept.card == "" {
		title, verb = "New card", "Add"
	}
	e := &editor{Form: d.forms.New(d.App, "card "+string(kept.workspace)+" "+string(kept.card), title), desk: d, draft: kept, filed: filed}
	if e.Form == nil {
		return
	}
	e.title = e.Field("Title", kept.typed.title, "What is to be done")
	e.kind, e.step = e.named("Kind", kept.layout.Kinds, kept.typed.kind), e.named("Step", kept.layout.StepNames(), kept.typed.step)
	e.body = e.Paragraph("Text", "In Markdown. With the title, it is the prompt that Play starts a session with.", 300)
	if len(kept.base.body) > form.LongestText && kept.typed.body == kept.base.body {
		e.body.SetText("This text is too long to edit here. On the board, O opens the card’s file.")
		e.body.Disable()
	} else {
		e.body.SetText(kept.typed.body)
	}
	discarded := false
	e.Aside = kit.NewButton("Discard", func() {
		discarded = true
		e.Window.Close()
	})
	e.Bind(palette.CloseKey, e.Aside.OnClick)
	e.OnClosed = func() {
		if e.read(); discarded {
			kept.typed = kept.base
		}
		d.keep(kept)
	}
	e.Submit, e.Refusal, e.Cancel = e.save, "Not saved", "Later"
	d.show(e.Form, verb, kit.ChordLabel(fyne.KeyS)+" saves · with D discards · Esc keeps it for later")
	if kept.typed != kept.base {
		e.Say("This is what you had typed and not saved.", kit.Muted)
	}
}

// named adds a choice of names, with the card's own among them even if the board lacks it.
func (e *editor) named(label string, names []string, own string) (chosen func() string) {
	if !slices.Contains(names, own) {
		names = append([]string{own}, names...)
	}
	stepper := e.Choice(label, names, slices.Index(names, own))
	return func() string { return names[stepper.Chosen()] }
}

func (e *editor) read() {
	typed := &e.draft.typed
	if typed.title, typed.kind, typed.step = e.title.Text, e.kind(), e.step(); !e.body.Disabled() {
		typed.body = e.body.Text
	}
}

func (e *editor) save(done func(error)) {
	e.read()
	d, sent := e.draft, e.draft.typed
	saved := func(c board.Card, err error) {
		switch {
		case errors.Is(err, board.ErrChanged) && !e.Closed() && len(c.Body) <= form.LongestText:
			d.onDisk = c.Body
			e.body.SetText(e.body.Text + theirsFollows + c.Body)
			err = errors.New("the text was changed elsewhere meanwhile. That version now follows yours: keep what you want of each, and save again")
		case err == nil:
			delete(e.desk.drafts, d.cardKey)
			d.card, d.base, d.onDisk = c.ID, sent, c.Body
			if e.desk.keep(d); e.filed != nil {
				e.filed(c.ID)
			}
		}
		done(err)
	}
	if d.card == "" {
		e.desk.Commands.AddCard(d.workspace, board.Draft{Title: sent.title, Kind: sent.kind, Step: sent.step, Body: sent.body}, saved)
	} else {
		e.desk.Commands.EditCard(d.workspace, d.card, d.changes(), saved)
	}
}
