package sidebar

import (
	"fyne.io/fyne/v2"

	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/present"
)

// editor is the field that lies over a tile's name while it is renamed.
type editor struct {
	*kit.Field
	// id is the session being renamed, if any, and before the name that it had.
	id     sessions.ID
	before string
	// keepKeyboard says that the sidebar had the keyboard already.
	keepKeyboard bool
}

func (s *Sidebar) newEditor() editor {
	field := kit.NewField("Empty for the automatic name")
	field.OnBlur = func() { s.endRename(true) }
	field.OnKey = func(key fyne.KeyName) bool {
		if !kit.IsEnter(key) && key != fyne.KeyEscape {
			return false
		}
		s.endRename(key != fyne.KeyEscape)
		if !s.editor.keepKeyboard {
			s.overlay.ReturnKeyboard()
		}
		return true
	}
	field.Hide()
	return editor{Field: field}
}

func (s *Sidebar) beginRename(row present.Row, keepKeyboard bool) {
	s.change(func(l *settings.Sidebar) { l.Folded = false })
	if s.list.reveal(row.ID) == nil {
		return
	}
	s.hideHint()
	s.editor.id, s.editor.before, s.editor.keepKeyboard = row.ID, row.Name, keepKeyboard
	s.list.place()
	kit.SetVisible(s.list.column, s.editor.Field, true)
	s.editor.SetText(row.Name)
	s.overlay.TakeKeyboard()
	s.overlay.Window().Canvas().Focus(s.editor.Field)
	s.editor.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (s *Sidebar) endRename(save bool) {
	id := s.editor.id
	if id == "" {
		return
	}
	s.editor.id = ""
	// Saving an untouched name would stop an automatic one from following Claude's title.
	if save && s.editor.Text != s.editor.before {
		s.commands.Rename(id, s.editor.Text)
	}
	s.overlay.Window().Canvas().Unfocus()
	kit.SetVisible(s.list.column, s.editor.Field, false)
	s.draw()
}
