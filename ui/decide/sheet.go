package decide

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/sessions/decision"
	"perch/ui/glyph"
	"perch/ui/kit"
)

// What a tile has room for.
const (
	tallestOnTile = 280
	rowsOnTile    = 8
	rowsInPreview = 3
	shortestWhere = 60
)

// Surface is the window that a form is drawn in.
type Surface struct {
	// Guarded wraps what a press does, so that a hasty one does nothing.
	Guarded func(do func()) func()
	// Hint explains a button that has only a glyph. If it is nil, labels are written out.
	Hint func(about fyne.CanvasObject, label string) func(show bool)
	// TakeKeyboard, if set, is called when a field is clicked.
	TakeKeyboard func()
	// Where, if set, names the folder that the request comes from.
	Where string
}

// Sheet is one page of a form, laid out.
type Sheet struct {
	kit.Column
	Controls []kit.Control
	// Field, if there is one, should be given the keyboard.
	Field *kit.Field

	form     *Form
	surface  Surface
	listings []*listing
}

// OnTile lays the form out for a tile. If the page does not fit there whole, or
// is open elsewhere, a button that calls review replaces those that would agree to it.
func (f *Form) OnTile(surface Surface, width float32, elsewhere bool, review func()) *Sheet {
	p := f.page()
	blank := func() *Sheet { return &Sheet{Column: kit.Column{Width: width}, form: f, surface: surface} }
	s := blank()
	if whole := !elsewhere && s.addBody(p, rowsOnTile) && s.Y <= tallestOnTile; !whole {
		s = blank()
		p = s.addPreview(p, elsewhere, review)
	}
	s.addFooter(p)
	s.view(0, s.Y)
	return s
}

// addBody reports whether every block had at most limit rows.
func (s *Sheet) addBody(p page, limit int) bool {
	for _, b := range p.blocks {
		rows, whole := s.firstRows(b, limit)
		if !whole {
			return false
		}
		s.addBlock(b.caption, rows)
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
	s.addBlock(p.blocks[0].caption, rows)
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

func (s *Sheet) addBlock(caption string, rows []row) {
	font, first := kit.Font{Size: kit.TailSize}, s.Y == 0
	s.Add(caption, font, kit.Muted, 4)
	if room := s.Width - font.Width(caption) - 12; first && caption != "" && s.surface.Where != "" && room >= shortestWhere {
		where := kit.NewText("in "+s.surface.Where, font, kit.Muted)
		width := min(where.Width(), room)
		kit.Put(where, s.Width-width, 0, width, font.LineHeight())
		s.Objects = append(s.Objects, where)
	}
	if len(rows) > 0 {
		l := newListing(rows)
		s.Put(l.Container, l.height(), 7)
		s.listings = append(s.listings, l)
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
