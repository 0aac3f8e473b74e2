package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"perch/ui/kit"
)

type threadRig struct {
	*Thread
	t      *testing.T
	opened []string
}

func newThreadRig(t *testing.T, items ...*Item) *threadRig {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{})
	r := &threadRig{t: t}
	r.Thread = NewThread(func(url string) { r.opened = append(r.opened, url) })
	window := test.NewTempWindow(t, r.Thread)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(400, 300))
	r.SetItems(items)
	return r
}

// where returns the middle of the left edge of a word, if it is in view.
func (r *threadRig) where(word string) (at fyne.Position, shown bool) {
	for _, o := range r.layer.Objects {
		if text, isText := o.(*canvas.Text); isText {
			if before, _, found := strings.Cut(text.Text, word); found {
				return text.Position().AddXY(fyne.MeasureText(before, text.TextSize, text.TextStyle).Width+1, text.Size().Height/2), true
			}
		}
	}
	return at, false
}

func (r *threadRig) at(word string) fyne.PointEvent {
	r.t.Helper()
	at, shown := r.where(word)
	if !shown {
		r.t.Fatalf("%q is not in view", word)
	}
	return fyne.PointEvent{Position: at}
}

func (r *threadRig) click(word string) {
	e := &desktop.MouseEvent{PointEvent: r.at(word), Button: desktop.MouseButtonPrimary}
	r.pointer.MouseDown(e)
	r.pointer.MouseUp(e)
}

func numbered(from, to int) (items []*Item) {
	for n := from; n < to; n++ {
		items = append(items, NewReply(fmt.Sprintf("reply <%d>%s", n, strings.Repeat(" and on", n%20))))
	}
	return items
}

func TestADragSelectsAcrossMessagesAndAClickOpensFoldsAndLinks(t *testing.T) {
	r := newThreadRig(t, NewPrompt("You", "Round *prices*"), NewFold("Bash", "make", false, "make", "\x1b[1mhidden"), NewReply("- **Done** in `Round`\n- see https://example.com/x"))
	r.pointer.MouseDown(&desktop.MouseEvent{PointEvent: r.at("*prices"), Button: desktop.MouseButtonPrimary})
	r.pointer.Dragged(&fyne.DragEvent{PointEvent: r.at("https")})
	r.pointer.MouseUp(&desktop.MouseEvent{PointEvent: r.at("https"), Button: desktop.MouseButtonPrimary})
	r.SetItems(append(numbered(0, 3), r.Items()...))
	if got, want := r.Selected(), "*prices*\n\nBash make\n\n- Done in Round\n- see "; got != want || r.opened != nil {
		t.Errorf("selected %q, want %q; opened %q", got, want, r.opened)
	}
	r.click("Bash")
	r.at("hidden")
	r.Follow(true)
	r.click("example")
	if !slices.Equal(r.opened, []string{"https://example.com/x"}) {
		t.Errorf("opened %q", r.opened)
	}
}

func TestTheViewStaysPutUnlessItFollowsTheEnd(t *testing.T) {
	r := newThreadRig(t, numbered(100, 200)...)
	r.Follow(true)
	r.SetItems(append(r.Items(), numbered(200, 210)...))
	r.at("<209>")
	if r.Items()[0].page.width == 0 || r.Items()[50].page.width != 0 {
		t.Error("it has laid out more than what has been in view")
	}
	r.Reveal(r.Items()[50], 0)
	before := r.at("<150>")
	r.SetItems(slices.Concat(numbered(0, 100), r.Items(), numbered(210, 220)))
	if after := r.at("<150>"); after != before {
		t.Errorf("it moved from %v to %v", before, after)
	}
	r.scrollBy(-1e6)
	r.at("<0>")
	r.scrollBy(1e6)
	if _, below := r.Beyond(); r.at("<219>").Position.Y > 300 || below*300 >= 1 {
		t.Errorf("%v screens lie below the end", below)
	}
}

func TestRevealFindsAMatchDeepInAFold(t *testing.T) {
	fold := NewFold("Read", "a.go", false, strings.Repeat("line\n", 200)+"first Cider\n"+strings.Repeat("line\n", 200)+"second cider")
	r := newThreadRig(t, append(numbered(0, 30), fold)...)
	r.Mark("cider")
	r.Reveal(fold, 0)
	r.at("first")
	r.Reveal(fold, 1)
	r.at("second")
}

func TestEachLineKnowsItsPlaceInTheText(outer *testing.T) {
	test.NewTempApp(outer).Settings().SetTheme(kit.Theme{})
	pieces := rapid.SampledFrom([]string{"word ", "**", "`", "\n", "\n\n", "- ", "> ", "1. ", "```\n", "| a | b |\n|-|-|\n", "[x](http://y)", "説明", "\t", "---\n"})
	widths := ruler{}
	rapid.Check(outer, func(t *rapid.T) {
		item := NewReply(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		item.layOut(widths, rapid.Float32Range(120, 300).Draw(t, "width"))
		for _, s := range item.page.strips {
			for _, l := range slices.Concat(s.columns...) {
				var drawn string
				for _, span := range l.spans {
					drawn += span.text
				}
				if l.start >= 0 && item.text[l.start:l.end()] != drawn {
					t.Fatalf("%q is drawn for %q", drawn, item.text[l.start:l.end()])
				}
			}
		}
	})
}
