//go:build ci

package kit

import (
	"testing"
	"testing/synctest"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

// slowApp has a clipboard that answers when it is told what to say.
type slowApp struct {
	fyne.App
	text chan string
}

func (a slowApp) Clipboard() fyne.Clipboard { return fixedText(<-a.text) }

func TestAFieldKeepsKeysBehindAPaste(t *testing.T) {
	for last, want := range map[fyne.KeyName]string{fyne.KeyReturn: "[pears]", fyne.KeyEscape: "[]"} {
		fast := test.NewTempApp(t)
		synctest.Test(t, func(t *testing.T) {
			app, field, got := slowApp{fast, make(chan string)}, NewField(""), ""
			fyne.SetCurrentApp(app)
			field.OnKey = func(fyne.KeyName) bool {
				got += "[" + field.Text + "]"
				return true
			}
			field.TypedShortcut(&fyne.ShortcutPaste{})
			field.TypedRune('s')
			field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
			field.TypedKey(&fyne.KeyEvent{Name: last})
			app.text <- "pear"
			synctest.Wait()
			if got != want {
				t.Errorf("after Enter and %s, the field was acted on as %s, want %s", last, got, want)
			}
		})
	}
}
