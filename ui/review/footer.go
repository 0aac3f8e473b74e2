package review

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/ui/kit"
)

const footerHeight = 42

// footer says what can be done next, and has the buttons for it.
type footer struct {
	*fyne.Container
	// notice is how the last action went, and unread why the comments are not known.
	notice    string
	noticeInk kit.Token
	unread    error

	back                  *kit.Box
	hint                  *kit.Text
	comment, editor, send *kit.Button
}

func newFooter(v *View) *footer {
	f := &footer{
		back: kit.NewBox(kit.Tile, 0), hint: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		comment: kit.NewButton("Comment", v.commentOnSelection), editor: kit.NewButton("Open in editor", v.openEditor), send: kit.NewButton("", v.send),
	}
	f.Container = kit.Panel(f.place)
	return f
}

func (v *View) drawFooter() {
	f := v.footer
	if v.Diff == nil { // it is still being made
		return
	}
	selected := len(v.Diff.Selection()) > 0 && v.writing == nil
	f.hint.Set(v.hint(selected))

	objects := []fyne.CanvasObject{f.back, f.hint}
	if len(v.list) > 0 && !v.sending {
		if f.send.String() != v.sendLabel() {
			f.send = kit.NewButton(v.sendLabel(), v.send)
			f.send.SetPrimary(true)
		}
		objects = append(objects, f.send)
	}
	if selected {
		objects = append(objects, f.comment)
		if v.session() != "" {
			objects = append(objects, f.editor)
		}
	}
	if !slices.Equal(objects, f.Objects) {
		f.Objects = objects
		f.Refresh()
	}
}

func (v *View) hint(selected bool) (string, kit.Token) {
	switch f := v.footer; {
	case v.sending:
		return "Sending…", kit.Muted
	case f.notice != "":
		return f.notice, f.noticeInk
	case f.unread != nil:
		return "The comments cannot be read: " + plain.Line(f.unread.Error(), 400), kit.Failed
	case v.writing != nil:
		return "Enter saves · Shift+Enter begins a line", kit.Muted
	case selected:
		return "C comments on the selected lines", kit.Muted
	case !v.Diff.Visible() && len(v.list) == 0:
		return "", kit.Muted
	case v.markedIndex() >= 0:
		return "Enter edits · Delete removes", kit.Muted
	case len(v.list) > 0 && v.review.Pull != nil && v.session() == "":
		return "Sending starts a session on this pull request", kit.Muted
	case len(v.list) > 0:
		return "] goes to the next comment", kit.Muted
	}
	return "To comment, select lines with the pointer or V", kit.Muted
}

func (f *footer) place(size fyne.Size) {
	const inset, space = 12, 7
	f.back.Resize(size)
	right := size.Width - space
	for _, o := range f.Objects {
		if button, ok := o.(*kit.Button); ok {
			width := button.MinSize().Width
			kit.Put(button, right-width, (size.Height-kit.ButtonHeight)/2, width, kit.ButtonHeight)
			right -= width + space
		}
	}
	kit.Put(f.hint, inset, 0, right-inset, size.Height)
}
