package board

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/ui/form"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/palette"
)

// The options for a step's role.
const (
	open = iota
	working
	closing
)

// An entry is a step or a kind in the editor.
type entry struct {
	// was is its name on the board, which is empty if it is new.
	was  string
	name *kit.Field
	role *kit.Select // nil for a kind
}

// A nameList is the steps, or the kinds.
type nameList struct {
	noun, label string
	hasRoles    bool
	entries     []*entry
}

// filled returns the entries less those that were added and left blank, and where the cards of the renamed go.
func (r *nameList) filled() (entries []*entry, renamed map[string]string) {
	renamed = map[string]string{}
	for _, e := range r.entries {
		if e.was != "" || e.text() != "" {
			entries = append(entries, e)
		}
		if e.was != "" && e.was != e.text() {
			renamed[e.was] = e.text()
		}
	}
	return entries, renamed
}

func (e *entry) text() string { return strings.Join(strings.Fields(e.name.Text), " ") }

// layoutEditor is the form that changes a board's steps and kinds.
type layoutEditor struct {
	*form.Form
	shared       *Shared
	workspace    workspace.ID
	was          board.Layout
	steps, kinds *nameList
}

func (d *Shared) editLayout(id workspace.ID, was board.Layout) {
	e := &layoutEditor{
		Form: d.forms.New(d.App, "layout "+string(id), "Steps and kinds"), shared: d, workspace: id, was: was,
		steps: &nameList{noun: "step", label: "Steps", hasRoles: true}, kinds: &nameList{noun: "kind", label: "Kinds"},
	}
	if e.Form == nil {
		return
	}
	for _, step := range was.Steps {
		role := open
		if step.Working {
			role = working
		} else if step.Closing {
			role = closing
		}
		e.steps.entries = append(e.steps.entries, e.newEntry(e.steps, step.Name, role))
	}
	for _, kind := range was.Kinds {
		e.kinds.entries = append(e.kinds.entries, e.newEntry(e.kinds, kind, open))
	}
	e.Bind(palette.NewKey, e.onFocused(func(r *nameList, i int) { e.insert(r, i+1) }))
	e.Bind(palette.CloseKey, e.onFocused(e.remove))
	e.Bind(fyne.KeyUp, e.onFocused(func(r *nameList, i int) { e.shift(r, i, -1) }))
	e.Bind(fyne.KeyDown, e.onFocused(func(r *nameList, i int) { e.shift(r, i, 1) }))
	e.Submit, e.ErrorPrefix, e.MinHeight = e.save, "Not saved", 400
	e.arrange()
	e.Show("Save", kit.ChordLabel(palette.NewKey)+" adds · with D removes · with Up or Down reorders")
	e.showHelp()
}

func (e *layoutEditor) newEntry(r *nameList, name string, role int) *entry {
	added := &entry{was: name, name: e.NewField(name, "Name the "+r.noun)}
	added.name.OnChanged = func(string) { e.showHelp() }
	if r.hasRoles {
		added.role = e.NewChoice([]string{open: "Open", working: "Working", closing: "Closing"}, role)
		added.role.OnChanged = e.showHelp
	}
	return added
}

func (e *layoutEditor) arrange() {
	e.Clear()
	for _, r := range []*nameList{e.steps, e.kinds} {
		for i, shown := range r.entries {
			cells := []form.Cell{{Object: shown.name}}
			if r.hasRoles {
				cells = append(cells, form.Cell{Object: shown.role, Width: 184})
			}
			tool := func(shape glyph.Shape, hint string, tap func()) form.Cell {
				return form.Cell{Object: kit.NewIconButton(shape, tap).WithHint(hint), Width: 22}
			}
			e.Add(when(i == 0, r.label), form.RowHeight, append(cells,
				tool(glyph.Raise, "Move up", func() { e.shift(r, i, -1) }), tool(glyph.Down, "Move down", func() { e.shift(r, i, 1) }),
				tool(glyph.Close, "Remove", func() { e.remove(r, i) }),
			)...)
		}
		add := kit.NewButton("Add a "+r.noun, func() { e.insert(r, len(r.entries)) })
		e.Add("", kit.ButtonHeight, form.Cell{Object: add, Width: add.MinSize().Width})
	}
}

// onFocused returns a function that acts on the entry which has the keyboard.
func (e *layoutEditor) onFocused(do func(*nameList, int)) func() {
	return func() {
		focused := e.Window.Canvas().Focused()
		for _, r := range []*nameList{e.steps, e.kinds} {
			if i := slices.IndexFunc(r.entries, func(in *entry) bool { return focused == in.name || focused == in.role }); i >= 0 {
				do(r, i)
				return
			}
		}
	}
}

func (e *layoutEditor) rearranged(focus *entry) {
	e.arrange()
	e.Focus(focus.name)
	e.showHelp()
}

func (e *layoutEditor) insert(r *nameList, i int) {
	r.entries = slices.Insert(r.entries, i, e.newEntry(r, "", open))
	e.rearranged(r.entries[i])
}

func (e *layoutEditor) remove(r *nameList, i int) {
	if len(r.entries) == 1 {
		e.SetMessage("A board needs at least one "+r.noun+".", kit.Failed)
		return
	}
	r.entries = slices.Delete(r.entries, i, i+1)
	e.rearranged(r.entries[min(i, len(r.entries)-1)])
}

func (e *layoutEditor) shift(r *nameList, i, by int) {
	if to := i + by; to >= 0 && to < len(r.entries) {
		r.entries[i], r.entries[to] = r.entries[to], r.entries[i]
		e.rearranged(r.entries[to])
	}
}

func (e *layoutEditor) change() board.LayoutChange {
	change := board.LayoutChange{Was: e.was}
	var steps, kinds []*entry
	steps, change.Steps = e.steps.filled()
	kinds, change.Kinds = e.kinds.filled()
	for _, step := range steps {
		role := step.role.Chosen()
		change.Now.Steps = append(change.Now.Steps, board.Step{Name: step.text(), Working: role == working, Closing: role == closing})
	}
	for _, kind := range kinds {
		change.Now.Kinds = append(change.Now.Kinds, kind.text())
	}
	return change
}

func (e *layoutEditor) showHelp() {
	if err := e.change().Now.Check(); err != nil {
		e.SetMessage("This cannot be saved yet: "+err.Error()+".", kit.Ink)
		return
	}
	e.SetMessage("Starting a card moves it to the working step, if there is one. In a closing step a card counts as finished. "+
		"New cards take the first step and kind. Cards follow a step or kind that is renamed.", kit.Muted)
}

func (e *layoutEditor) save(done func(error)) {
	change := e.change()
	if err := change.Now.Check(); err != nil {
		done(err)
		return
	}
	e.shared.Commands.ReadBoard(e.workspace, func(now board.Snapshot) {
		if e.Closed() {
			return
		}
		e.askWhereCardsGo(orphanGroups(change, now.Cards), done, func() {
			e.SetMessage("Saving…", kit.Muted)
			e.shared.Commands.ReshapeBoard(e.workspace, change, done)
		})
	})
}
