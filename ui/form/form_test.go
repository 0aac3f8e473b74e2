package form

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/ui/kit"
)

func TestNothingIsOutOfReachOnASmallScreen(t *testing.T) {
	var forms Set
	f := forms.New(test.NewTempApp(t), "card", "New card")
	title, text := f.Field("Title", "", ""), f.Paragraph("Text", "", 300)
	f.Show("Add", "Enter adds")
	f.SetMessage(strings.Repeat("A long message. ", 12), kit.Muted)
	small := fyne.NewSize(480, 300)
	f.Window.Resize(small)
	for _, o := range append(test.WidgetRenderer(f.Window.Content().(fyne.Widget)).Objects()[0].(*fyne.Container).Objects, f.Message.Objects[0], title) {
		if end := o.Position().Add(o.Size()); end.X > small.Width || end.Y > small.Height {
			t.Errorf("a %T ends at %v", o, end)
		}
	}
	f.Focus(text)
	if f.fields.Offset.Y > f.tops[text] || f.fields.Area.MinSize().Height <= f.fields.Size().Height {
		t.Error("the rows do not scroll")
	}
}
