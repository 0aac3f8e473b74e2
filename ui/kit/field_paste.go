package kit

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"
)

const noticeTime = 4 * time.Second

// paste stands in for Fyne's own, which would hold the UI thread until the clipboard's owner answers.
func (f *Field) paste() {
	f.input.AddAsync(func() func() {
		copied, err := ReadSelection(context.Background(), Clipboard)
		return func() {
			if err != nil {
				f.showNotice("Not pasted: " + err.Error())
			} else if copied.Text != "" {
				f.Entry.TypedShortcut(&fyne.ShortcutPaste{Clipboard: fixedText(copied.Text)})
			}
		}
	})
}

// fixedText is a clipboard that has been read already.
type fixedText string

func (t fixedText) Content() string { return string(t) }
func (fixedText) SetContent(string) {}

func (f *Field) showNotice(message string) {
	const inset = 8
	box, text := NewBox(Tile, 4), NewText(message, Font{Size: ChipSize}, Failed)
	box.SetOutline(Failed)
	f.notice = Panel(func(size fyne.Size) {
		box.Resize(size)
		Put(text, inset, 0, size.Width-2*inset, size.Height)
	}, box, text)
	f.Refresh()
	f.noticeTimer.Start(noticeTime, f.hideNotice)
}

func (f *Field) hideNotice() {
	if f.notice != nil {
		f.notice = nil
		f.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (f *Field) CreateRenderer() fyne.WidgetRenderer {
	return fieldRenderer{f.Entry.CreateRenderer(), f}
}

// fieldRenderer adds the notice, over the field's last line.
type fieldRenderer struct {
	fyne.WidgetRenderer
	field *Field
}

func (r fieldRenderer) Objects() []fyne.CanvasObject {
	if r.field.notice == nil {
		return r.WidgetRenderer.Objects()
	}
	return append(slices.Clip(r.WidgetRenderer.Objects()), r.field.notice)
}

func (r fieldRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.placeNotice(size)
}

func (r fieldRenderer) Refresh() {
	r.placeNotice(r.field.Size())
	r.WidgetRenderer.Refresh()
}

func (r fieldRenderer) placeNotice(size fyne.Size) {
	if r.field.notice == nil {
		return
	}
	height := size.Height
	if r.field.MultiLine {
		height = min(height, ButtonHeight)
	}
	Put(r.field.notice, 0, size.Height-height, size.Width, height)
}
