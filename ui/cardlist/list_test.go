package cardlist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/ui/kit"
)

func numbered(i int) Card { return Card{Title: strconv.Itoa(i), CanStart: true} }

func shown(t *testing.T, count int) (*List, fyne.Canvas) {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{})
	l := New()
	l.SetCards(count, numbered)
	w := test.NewTempWindow(t, l)
	w.SetPadded(false)
	w.Resize(fyne.NewSize(240, 400))
	return l, w.Canvas()
}

func TestOnlyCardsOnViewHaveWidgets(t *testing.T) {
	l, _ := shown(t, 5000)
	for _, i := range []int{0, 2500, 4999, 3} {
		l.ScrollTo(i)
		if r := l.Row(i); r == nil || r.Card() != numbered(i) {
			t.Errorf("card %d is not on view", i)
		}
	}
	if len(l.rows) > 8 {
		t.Errorf("%d rows for a view of seven", len(l.rows))
	}
}

func TestAListThatShrinksShowsWhatIsLeft(t *testing.T) {
	l, _ := shown(t, 100)
	l.ScrollTo(99)
	l.SetCards(2, func(i int) Card { return []Card{{Title: "a"}, {Title: "b"}}[i] })
	if l.Row(0) == nil || l.Row(1).Card().Title != "b" || l.Row(99) != nil {
		t.Error("the rows are not the two cards")
	}
}

func TestThePointerReachesTheCardUnderIt(t *testing.T) {
	l, canvas := shown(t, 100)
	var got []string
	note := func(what string) func(int) { return func(i int) { got = append(got, fmt.Sprint(what, i)) } }
	l.OnClick, l.OnOpen, l.OnStart = note("click"), note("open"), note("play")
	l.OnMenu = func(i int, _ fyne.Position) { note("menu")(i) }
	l.OnDragStart = func(i int, _ fyne.Position) { note("lift")(i) }
	l.OnDrag, l.OnDrop = func(fyne.Position) {}, func() { got = append(got, "drop") }
	l.OnSideways = func(e *fyne.ScrollEvent) { note("sideways")(int(e.Scrolled.DX)) }

	test.Scroll(canvas, fyne.NewPos(50, 50), 7, -10*pitch)
	test.TapCanvas(canvas, fyne.NewPos(50, 20))
	test.Tap(l.Row(11))
	test.Tap(l.Row(11))
	test.Tap(l.Row(12).Start)
	test.TapSecondary(l.Row(12))
	test.Drag(canvas, fyne.NewPos(50, 20), 2, 1)
	test.Drag(canvas, fyne.NewPos(50, 20), 60, 0)
	want := []string{"sideways7", "click10", "click11", "open11", "play12", "menu12", "click10", "lift10", "drop"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheNextPageIsAskedForOnce(t *testing.T) {
	l, _ := shown(t, 50)
	asked := 0
	l.OnNearEnd = func() { asked++ }
	for _, step := range []struct{ count, at, asked int }{{50, 10, 0}, {50, 45, 1}, {50, 49, 1}, {100, 49, 1}, {100, 99, 2}} {
		l.SetCards(step.count, numbered)
		l.ScrollTo(step.at)
		if asked != step.asked {
			t.Fatalf("asked %d times at %+v", asked, step)
		}
	}
}

func TestACutTitleShowsWholeOnHover(t *testing.T) {
	l, _ := shown(t, 0)
	l.tip.timer.After = func(_ time.Duration, f func()) func() { f(); return func() {} }
	l.SetCards(2, func(i int) Card { return Card{Title: strings.Repeat("word ", 1+i*20)} })
	for i, want := range []bool{false, true} {
		l.Row(i).MouseIn(nil)
		if l.tip.Visible() != want {
			t.Errorf("card %d: tip shown is %v", i, !want)
		}
		l.Row(i).MouseOut()
		if l.tip.Visible() {
			t.Error("the tip outstays the pointer")
		}
	}
}
