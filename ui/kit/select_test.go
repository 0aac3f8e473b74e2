package kit

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestAListOpensWithinItsWindowAndFollowsItsOptions(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme{})
	s := NewSelect([]string{"apple", "pear"}, 1, func(fyne.KeyName) bool { return false })
	w := test.NewTempWindow(t, Panel(func(fyne.Size) { Put(s, 200, 100, 90, ButtonHeight) }, s))
	w.Resize(fyne.NewSize(300, 140))

	test.Tap(s)
	s.SetOptions([]string{"a cherry of some length", "b", "c", "d", "e", "f", "quince"})
	at, size := s.list.back.Position(), s.list.back.Size()
	if window := w.Canvas().Size(); min(at.X, at.Y) < 0 || at.X+size.Width > window.Width || at.Y+size.Height > window.Height {
		t.Errorf("the list is %v at %v, in a window of %v", size, at, window)
	}
	w.Canvas().Focused().TypedRune('Q')
	w.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if s.String() != "quince" || s.Chosen() != 6 || w.Canvas().Focused() != s {
		t.Errorf("it shows %q, and %T has the keyboard", s, w.Canvas().Focused())
	}

	test.Tap(s)
	test.TapCanvas(w.Canvas(), fyne.NewPos(1, 1))
	if s.Chosen() != 6 || w.Canvas().Overlays().Top() != nil {
		t.Error("a click beside the list did not just close it")
	}
}
