package sidebar

import (
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/feature/drafts"
	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/present"
)

const replyRows = 3

func (s *Sidebar) beginReply(id sessions.ID, keepKeyboard bool) {
	if i := present.Index(s.rows, id); i < 0 || !s.rows[i].CanReply {
		return
	}
	s.change(func(l *settings.Sidebar) { l.Folded = false })
	if t := s.list.reveal(id); t != nil {
		t.drawer.openReply("")
		s.typeIn(id, t.drawer.reply, keepKeyboard)
	}
}

// openReply shows the reply field, with text ahead of anything that is in it.
func (d *drawer) openReply(text string) {
	if d.reply == nil {
		d.reply, d.stale = kit.NewField("Reply to the agent"), true
		d.reply.MultiLine, d.reply.Wrapping = true, fyne.TextWrapWord
		d.reply.SetMinRowsVisible(replyRows)
		d.reply.Resize(fyne.NewSize(drawerWidth, d.reply.MinSize().Height)) // so that a draft wraps as it will be shown
		d.reply.OnKey, d.reply.OnPress = d.typedInReply, d.sidebar.borrowKeyboard
		form.KeepText(d.sidebar.drafts, d.replyDraft(), d.reply)
	}
	if text != "" {
		d.reply.Replace(strings.TrimSpace(text + " " + d.reply.Text))
	}
	d.sidebar.makeRoom(d.id)
}

func (d *drawer) replyDraft() drafts.Key { return drafts.Key{Form: "reply", Session: string(d.id)} }

func (d *drawer) typedInReply(key fyne.KeyName) bool {
	if sends := kit.IsEnter(key) && !kit.ShiftHeld(); !sends && key != fyne.KeyEscape {
		return false
	}
	if text := strings.TrimSpace(d.reply.Text); text != "" && kit.IsEnter(key) {
		d.sidebar.commands.Send(d.id, text, func() { d.openReply(text) })
	}
	d.closeReply()
	d.sidebar.draw()
	return true
}

func (d *drawer) closeReply() {
	if d.reply != nil {
		d.sidebar.drafts.Discard(d.replyDraft())
		d.sidebar.doneTyping(d.reply)
		d.reply, d.stale = nil, true
	}
}

// typeIn gives the keyboard to a field on a tile.
func (s *Sidebar) typeIn(id sessions.ID, field *kit.Field, keepKeyboard bool) {
	s.hideHint()
	s.cursor, s.borrowed = id, !keepKeyboard
	s.list.revealDrawer(id)
	s.overlay.TakeKeyboard()
	s.overlay.Window().Canvas().Focus(field)
}

// borrowKeyboard takes the keyboard for a field that was clicked.
func (s *Sidebar) borrowKeyboard() {
	if !s.hasKeyboard {
		s.borrowed = true
		s.overlay.TakeKeyboard()
	}
}

// doneTyping is for a field that is going. A keyboard taken for its sake goes back.
func (s *Sidebar) doneTyping(field *kit.Field) {
	if !s.hasFocus(field) {
		return
	}
	s.overlay.Window().Canvas().Unfocus()
	if s.borrowed && s.hasKeyboard {
		s.overlay.ReturnKeyboard()
	}
}

func (s *Sidebar) hasFocus(field *kit.Field) bool {
	return field != nil && s.overlay.Window().Canvas().Focused() == fyne.Focusable(field)
}
