package dialog

import (
	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/ui/kit"
)

const longestMessage = 360

// message is a paragraph of status text.
type message struct {
	panel *fyne.Container
	text  string
	ink   kit.Token
}

func newMessage() *message { return &message{panel: kit.Panel(func(fyne.Size) {})} }

func (m *message) set(text string, ink kit.Token) {
	m.text, m.ink = plain.Line(text, longestMessage), ink
}

// placeAbove puts the message so that it ends at bottom, and returns where it begins.
func (m *message) placeAbove(bottom, width float32) (top float32) {
	column, font := kit.Column{Width: width}, kit.Font{Size: kit.TailSize}
	column.Add(m.text, font, m.ink, 0)
	m.panel.Objects = column.Objects
	height := max(column.Y, font.LineHeight())
	kit.Put(m.panel, margin, bottom-height, width, height)
	return bottom - height
}
