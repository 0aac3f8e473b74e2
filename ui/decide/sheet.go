package decide

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/sessions/decision"
	"perch/ui/glyph"
	"perch/ui/kit"
)

// What a tile has room for.
const (
	tallestOnTile = 280
	rowsOnTile    = 8
	rowsInPreview = 3
)

// Surface is the window that a form is drawn in.
type Surface struct {
	// Guarded wraps what a press does, so that a hasty one does nothing.
	Guarded func(do func()) func()
	// Hint explains a button that has only a glyph. If it is nil, labels are written out.
	Hint func(about fyne.CanvasObject, label string) func(show bool)
	// TakeKeyboard, if set, is called when a field is clicked.
	TakeKeyboard func()
	Origin       Origin
}

// Origin is where a request comes from. Either part may be empty.
type Origin struct{ Branch, Folder string }

// Sheet is one page of a form, laid out.
type Sheet struct {
	kit.Column
	Controls []kit.Control
	// Field, if there is one, should be given the keyboard.
	Field *kit.Field

	form     *Form
	surface  Surface
	listings []*listing
	// last are the controls that the keyboard reaches after the footer's.
	last []kit.Control
}

// OnTile lays the form out for a tile. If the page does not fit there whole, or
// is open elsewhere, a button that calls review replaces those that would agree to it.
func (f *Form) OnTile(surface Surface, width float32, elsewhere bool, review func()) *Sheet {
	p := f.page()
	blank := func() *Sheet {
		s := &Sheet{Column: kit.Column{Width: width}, form: f, surface: surface}
		s.addOrigin()
		return s
	}
	s := blank()
	top := s.Y
	whole := !elsewhere && f.request.Plan == "" && s.addBody(p, rowsOnTile) && s.Y-top <= tallestOnTile
	if whole && f.request.Patch != "" && f.step == choosing {
		s.addDiffLink(top, review)
	} else if !whole {
		s = blank()
		p = s.addPreview(p, elsewhere, review)
	}
	s.addFooter(p)
	s.Controls = append(s.Controls, s.last...)
	s.view(0, s.Y)
	return s
}

func (s *Sheet) addOrigin() {
	const icon = 12
	origin, font := s.surface.Origin, kit.Font{Size: kit.ChipSize}
	if origin == (Origin{}) {
		return
	}
	var left float32
	if origin.Folder != "" {
		origin.Folder = "in " + origin.Folder
	}
	if origin.Branch != "" {
		mark := kit.NewIcon(glyph.Branch, kit.Muted)
		kit.Put(mark, 0, (rowHeight-icon)/2, icon, icon)
		s.Objects, left = append(s.Objects, mark), icon+3
	}
	text := kit.NewText(plain.Join(origin.Branch, origin.Folder), font, kit.Muted)
	kit.Put(text, left, 0, s.Width-left, rowHeight)
	s.Objects, s.Y = append(s.Objects, text), rowHeight+2
}

// addDiffLink offers to show, in its file, an edit that fits on the tile. It goes beside the caption.
func (s *Sheet) addDiffLink(top float32, review func()) {
	const height = 20
	link := kit.NewButton("Diff…", review)
	width := link.MinSize().Width
	kit.Put(link, s.Width-width, top-3, width, height)
	s.Objects, s.last = append(s.Objects, link), []kit.Control{link}
}

// addBody reports whether every block had at most limit rows.
func (s *Sheet) addBody(p page, limit int) bool {
	for _, b := range p.blocks {
		rows, whole := s.firstRows(b, limit)
		if !whole {
			return false
		}
		s.addBlock(b, rows)
	}
	if p.question == nil {
		return true
	}
	s.Add(p.question.Text, kit.Font{Size: kit.TailSize}, kit.Ink, 6)
	for _, o := range p.question.Options {
		option := newOption(o, p.question.Multi, s.Width)
		option.setChosen(s.form.isChosen(o.Label))
		option.OnClick = s.surface.Guarded(func() {
			s.form.choose(o.Label)
			if option.multi {
				option.setChosen(s.form.isChosen(o.Label))
			}
		})
		s.Put(option, option.text.Y, 4)
		s.Controls = append(s.Controls, option)
	}
	s.Y += 2
	return true
}

// addPreview shows the start of a page, and returns what is left of it to act on.
func (s *Sheet) addPreview(p page, elsewhere bool, review func()) page {
	open := action{label: "Review…", primary: true, do: review}
	if p.question != nil {
		s.Put(kit.NewText(p.question.Text, kit.Font{Size: kit.TailSize}, kit.Ink), rowHeight, 6)
		open.label = "Answer…"
		return page{actions: []action{open}}
	}
	rows, whole := s.firstRows(p.blocks[0], rowsInPreview)
	if !whole {
		rows = append(rows, row{Line: decision.Line{Kind: decision.Note, Text: "… and more"}})
	}
	s.addBlock(p.blocks[0], rows)
	agrees := func(a action) bool { return a.approves }
	if elsewhere {
		return page{actions: []action{open}}
	} else if slices.ContainsFunc(p.actions, agrees) {
		p.actions = append([]action{open}, slices.DeleteFunc(p.actions, agrees)...)
	}
	return p
}

func (s *Sheet) firstRows(b block, limit int) (rows []row, whole bool) {
	for r := range wrap(b.lines, s.Width) {
		if len(rows) == limit {
			return rows, false
		}
		rows = append(rows, r)
	}
	return rows, true
}

func (s *Sheet) addBlock(b block, rows []row) {
	s.Add(b.caption, kit.Font{Size: kit.TailSize}, kit.Muted, 4)
	if len(rows) > 0 {
		l := newListing(rows)
		s.Put(l.Container, l.height(), 7)
		s.listings = append(s.listings, l)
	}
	if b.description != "" {
		s.Y -= 3
		s.Add("The agent says: “"+b.description+"”", kit.Font{Size: kit.ChipSize}, kit.Muted, 6)
	}
}

func (s *Sheet) addFooter(p page) {
	if p.placeholder != "" {
		s.addField(p)
	}
	var buttons []*kit.Button
	for _, a := range p.actions {
		b := kit.NewButton(a.label, s.surface.Guarded(a.do))
		b.SetPrimary(a.primary)
		if a.glyph != glyph.None && s.surface.Hint != nil {
			b.Abbreviate(a.glyph)
			b.OnHint = s.surface.Hint(b, a.label)
		}
		buttons, s.Controls = append(buttons, b), append(s.Controls, b)
	}
	s.AddButtons(0, buttons...)
}

func (s *Sheet) addField(p page) {
	s.Field = kit.NewField(p.placeholder)
	s.Field.Replace(s.form.typed)
	s.Field.OnChanged = func(text string) { s.form.typed = text }
	s.Field.OnPress = s.surface.TakeKeyboard
	s.Field.OnKey = func(key fyne.KeyName) bool {
		switch {
		case kit.IsEnter(key):
			s.surface.Guarded(p.actions[0].do)()
		case key == fyne.KeyEscape:
			p.actions[len(p.actions)-1].do()
		default:
			return false
		}
		return true
	}
	s.Put(s.Field, s.Field.MinSize().Height, 7)
}

// view draws what lies in a band of the sheet.
func (s *Sheet) view(top, height float32) {
	for _, l := range s.listings {
		l.view(top, height)
	}
}
