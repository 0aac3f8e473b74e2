package dialog

import (
	"fyne.io/fyne/v2"

	"perch/internal/plain"
	"perch/ui/kit"
)

const longestMessage = 360

// message is a paragraph on how things stand.
type message struct {
	panel *fyne.Container
	text  string
	ink   kit.Token
}

func newMessage() *message { return &message{panel: kit.Panel(func(fyne.Size) {})} }

func (m *message) set(text string, ink kit.Token) {
	m.text, m.ink = plain.Line(text, longestMessage), ink
}

func messageFont() kit.Font { return kit.Font{Size: kit.TailSize} }

// wrap breaks the message into lines, and returns their height.
func (m *message) wrap(width float32) float32 {
	column := kit.Column{Width: width}
	column.Add(m.text, messageFont(), m.ink, 0)
	m.panel.Objects = column.Objects
	return max(column.Y, messageFont().LineHeight())
}

// placeAbove puts the message so that it ends at bottom, and returns where it begins.
func (m *message) placeAbove(bottom, width float32) (top float32) {
	height := m.wrap(width)
	kit.Put(m.panel, margin, bottom-height, width, height)
	return bottom - height
}
