package board

import (
	"cmp"
	"errors"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/internal/feature/drafts"
	"perch/internal/feature/workspace"
	"perch/ui/form"
	"perch/ui/kit"
)

// conflictSeparator divides what was typed from what somebody else saved meanwhile.
const conflictSeparator = "\n\n======= saved elsewhere meanwhile =======\n\n"

// The forms that have drafts, and the editor's fields.
const (
	cardForm, quickForm                         = "card", "quick add"
	titleField, kindField, stepField, bodyField = "Title", "Kind", "Step", "Text"
)

// A cardKey has no card for the one that a workspace is about to get.
type cardKey struct {
	workspace workspace.ID
	card      board.ID
}

func (k cardKey) draft() drafts.Key {
	return drafts.Key{Form: cardForm, Workspace: string(k.workspace), Subject: string(k.card)}
}

// editor is the form that writes a card.
type editor struct {
	*form.Form
	shared *Shared
	key    cardKey
	draft  *form.Draft
	body   *kit.Field
	// isNew says that saving files a card.
	isNew bool
	filed func(board.ID)
}

// edit opens a card, or for the zero one a new card, whose id it then gives to filed.
func (d *Shared) edit(id workspace.ID, c board.Card, layout board.Layout, filed func(board.ID)) {
	d.write(cardKey{id, c.ID}, c, layout, filed)
}

// resume opens a draft. If its card has gone, saving files a new one.
func (d *Shared) resume(kept drafts.Draft) {
	key := cardKey{workspace.ID(kept.Workspace), board.ID(kept.Subject)}
	d.Commands.ReadBoard(key.workspace, func(s board.Snapshot) {
		c := board.Card{Title: kept.Field(titleField).Was, Kind: kept.Field(kindField).Was, Step: kept.Field(stepField).Was, Body: kept.Field(bodyField).Was}
		if i := slices.IndexFunc(s.Cards, func(c board.Card) bool { return c.ID == key.card }); i >= 0 && s.Cards[i].Error == "" {
			c = s.Cards[i]
		} else if i >= 0 || s.Error != "" { // it may be there all the same
			c.ID = key.card
		}
		if s.Layout.Steps == nil {
			s.Layout = board.DefaultLayout()
		}
		d.write(key, c, s.Layout, nil)
	})
}

func (d *Shared) write(key cardKey, c board.Card, layout board.Layout, filed func(board.ID)) {
	title, verb := "Edit card", "Save"
	if c.ID == "" {
		title, verb = "New card", "Add"
	}
	e := &editor{Form: d.forms.New(d.App, "card "+string(key.workspace)+" "+string(key.card), title), shared: d, key: key, isNew: c.ID == "", filed: filed}
	if e.Form == nil {
		return
	}
	e.Field(titleField, c.Title, "What needs doing")
	e.named(kindField, layout.Kinds, cmp.Or(c.Kind, layout.Kinds[0]))
	e.named(stepField, layout.StepNames(), cmp.Or(c.Step, layout.Steps[0].Name))
	e.body = e.Paragraph(bodyField, "In Markdown. With the title, it is the first prompt of a session started on this card.", 300)
	if len(c.Body) > form.MaxText {
		e.body.SetText("This text is too long to edit here. On the board, O opens the card’s file.")
		e.body.Disable()
	} else {
		e.body.SetText(c.Body)
	}
	e.draft = e.Keep(d.Drafts, key.draft())
	e.Submit, e.ErrorPrefix = e.save, "Not saved"
	d.show(e.Form, verb, kit.ChordLabel(fyne.KeyS)+" saves · with D discards · Esc keeps it for later")
}

// named adds a choice of names, with the card's own among them even if the board lacks it.
func (e *editor) named(label string, names []string, own string) {
	if !slices.Contains(names, own) {
		names = append([]string{own}, names...)
	}
	e.Choice(label, names, slices.Index(names, own))
}

// changes has only what the user changed, so an outside edit to the rest stands.
func changes(typed drafts.Draft) board.Edit {
	changed := func(name string) *string {
		if field := typed.Field(name); field.Changed() {
			return &field.Text
		}
		return nil
	}
	e := board.Edit{Title: changed(titleField), Kind: changed(kindField), Step: changed(stepField), Body: changed(bodyField)}
	if e.Body != nil {
		e.IfBody = new(typed.Field(bodyField).Was)
	}
	return e
}

func (e *editor) save(done func(error)) {
	saved := func(c board.Card, err error) {
		if errors.Is(err, board.ErrChanged) && !e.Closed() && len(c.Body) <= form.MaxText {
			e.body.SetText(e.body.Text + conflictSeparator + c.Body)
			e.draft.Rebase(bodyField, c.Body)
			err = errors.New("the text was changed elsewhere meanwhile. That version now follows yours: keep what you want of each, and save again")
		}
		done(err)
		if err != nil {
			return
		}
		if e.isNew { // what was typed meanwhile is an edit of the new card
			rest := e.shared.Drafts.Get(e.key.draft())
			e.shared.Drafts.Discard(rest.Key)
			rest.Subject = string(c.ID)
			e.shared.Drafts.Put(rest)
		}
		if e.filed != nil {
			e.filed(c.ID)
		}
	}
	typed := e.draft.Current()
	if !e.isNew {
		e.shared.Commands.EditCard(e.key.workspace, e.key.card, changes(typed), saved)
		return
	}
	text := func(name string) string { return typed.Field(name).Text }
	e.shared.Commands.AddCard(e.key.workspace, board.Draft{Title: text(titleField), Kind: text(kindField), Step: text(stepField), Body: text(bodyField)}, saved)
}
