package diffview

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"perch/internal/tool/diff"
	"perch/ui/diffview/difftest"
	"perch/ui/kit"
)

type rig struct {
	*View
	t      testing.TB
	window fyne.Window
	queue  difftest.Queue
}

func newRig(t testing.TB, width float32, patch string) *rig {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	r := &rig{t: t, window: app.NewWindow("")}
	r.View = New(Config{Canvas: r.window.Canvas(), Clipboard: app.Clipboard(), Fonts: difftest.NewFonts(), Async: r.queue.Async})
	r.window.SetPadded(false)
	r.window.SetContent(r.View)
	r.window.Resize(fyne.NewSize(width, 800))
	r.Open(r.read(patch))
	return r
}

func (r *rig) read(patch string) *Document {
	d, err := Read([]byte(patch))
	if err != nil {
		r.t.Fatal(err)
	}
	return d
}

func (r *rig) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		r.TypedKey(key)
	}
}

func (r *rig) topLine() string { return r.sheet.page.entries[r.sheet.top()].Text }

func (r *rig) picture() *image.RGBA {
	return r.sheet.paint(int(r.sheet.Size().Width), int(r.sheet.Size().Height)).(*image.RGBA)
}

func (r *rig) shows(ink kit.Token) bool {
	want := rgba(ink)
	for pixel := range slices.Chunk(r.picture().Pix, 4) {
		if pixel[0] == want.R && pixel[1] == want.G && pixel[2] == want.B {
			return true
		}
	}
	return false
}

// lastRows returns each entry's last row, as it is drawn.
func (r *rig) lastRows() (rows []string) {
	r.picture()
	for _, e := range r.sheet.page.entries {
		r.sheet.painter.entry(&r.sheet.page, e, nil, false, 0)
		var row []rune
		for _, cell := range r.sheet.painter.cells {
			row = append(row, cell.Rune)
		}
		rows = append(rows, strings.TrimRight(string(row), "\x00 "))
	}
	return rows
}

func (r *rig) wantRows(want ...string) {
	r.t.Helper()
	if got := r.lastRows(); !slices.Equal(got, want) {
		r.t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func files(count, lines int) (patch string) {
	for i := range count {
		patch += difftest.Patch("price/"+strconv.Itoa(i)+".go", difftest.Code(lines)...)
	}
	return patch
}

func TestLinesHaveBothNumbersAndASign(t *testing.T) {
	newRig(t, 700, difftest.Patch("a.go", " a", "-\tb", "+c\td", "+e", " f")).wantRows(
		" @@ -1,3 +1,4 @@", "  1  1   a", "  2    –     b", "     2 + c   d", "     3 + e", "  3  4   f")
}

func TestNothingIsHidden(t *testing.T) {
	r := newRig(t, 1100, difftest.Patch("a\u202e.go", "-a", "+a\r", "+ok\u202e\x1b[2J\u200b", "+"+strings.Repeat("x", 101)+"end"))
	r.wantRows(" @@ -1,1 +1,3 @@", "  1    – a", "     1 + a ‹CR›", "     2 + ok‹U+202E›‹U+001B›[2J‹U+200B›", "       ↪ "+strings.Repeat("x", 101-r.sheet.page.columns)+"end")
	if r.File() != "a‹U+202E›.go" || !r.shows(kit.Pill) {
		t.Errorf("the bar names %q, or the characters do not stand out", r.File())
	}
}

func TestFilesWithoutLinesSayWhatChanged(t *testing.T) {
	newRig(t, 700, "diff --git a/a b/b\nold mode 100644\nnew mode 100755\nrename from a\nrename to b\n"+
		"diff --git a/c b/c\nnew file mode 100644\nBinary files /dev/null and b/c differ\n"+difftest.Patch("d", "+dos\r"),
	).wantRows(" Renamed from a · Mode 100644 → 100755", "", " c", " New file · Binary or very large, so not shown",
		"", " d +1 –0", " Lines end in CRLF", " @@ -1,0 +1,1 @@", "     1 + dos")
}

func TestAHugeLineIsCutButCopiedWhole(t *testing.T) {
	line := strings.Repeat("x", 1<<20)
	r := newRig(t, 700, difftest.Patch("a.js", "+"+line))
	r.sheet.choose(selection{1, 1, true})
	r.Commands().Press(kit.Chord(fyne.KeyC))
	if r.config.Clipboard.Content() != line+"\n" || r.sheet.page.entries[1].width > longestLine+100 {
		t.Errorf("%d cells are shown", r.sheet.page.entries[1].width)
	}
}

func TestColourComesLaterAndOnlyForWhatIsOnView(t *testing.T) {
	r := newRig(t, 700, files(1, 5000))
	if r.shows(kit.CodeKeyword) || !r.shows(kit.Added) || !r.shows(kit.Removed) {
		t.Fatal("the lines waited for their colour")
	}
	for range 200 {
		r.press(fyne.KeyPageDown)
	}
	if jobs := r.queue.Finish(); jobs != 2 || !r.shows(kit.CodeKeyword) {
		t.Errorf("%d blocks were coloured", jobs)
	}
}

func TestKeysAndTheListLeadToEveryFile(t *testing.T) {
	r := newRig(t, 1100, files(60, 5))
	for i := range 60 {
		if want := "price/" + strconv.Itoa(i) + ".go"; r.File() != want {
			t.Fatalf("at %s, want %s", r.File(), want)
		}
		r.press(fyne.KeyRight)
	}
	r.press(fyne.KeyHome, fyne.KeyRight, fyne.KeyRight, fyne.KeyLeft)
	r.Commands().Press(kit.Chord(fyne.KeyC))
	if got := r.config.Clipboard.Content(); got != difftest.Patch("price/1.go", difftest.Code(5)...) {
		t.Errorf("copied %q", got)
	}
	r.press(fyne.KeyHome)
	test.TapCanvas(r.window.Canvas(), fyne.NewPos(40, barHeight+3.5*fileHeight))
	if r.File() != "price/3.go" {
		t.Errorf("a click led to %s", r.File())
	}
}

func TestInANarrowViewTheListCoversTheLinesAndTakesTheArrows(t *testing.T) {
	r := newRig(t, 500, files(3, 5))
	r.press(fyne.KeyF, fyne.KeyDown, fyne.KeyDown)
	if r.sheet.Visible() || !r.files.Visible() {
		t.Error("the list is not shown alone")
	}
	r.press(fyne.KeyReturn)
	if !r.sheet.Visible() || r.File() != "price/2.go" {
		t.Errorf("Enter led to %s", r.File())
	}
}

func TestADragSelectsLinesToCopyWithoutSigns(t *testing.T) {
	r := newRig(t, 700, difftest.Patch("a", " a", "-b", "+\tc", " d"))
	row := float32(r.sheet.rowHeight())
	r.sheet.pointer.MouseDown(&desktop.MouseEvent{Button: desktop.MouseButtonPrimary, PointEvent: fyne.PointEvent{Position: fyne.NewPos(90, 3.5*row)}})
	r.sheet.pointer.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(90, 2.5*row)}})
	r.Commands().Press(kit.Chord(fyne.KeyC))
	if r.config.Clipboard.Content() != "b\n\tc\n" {
		t.Errorf("copied %q", r.config.Clipboard.Content())
	}
	if !r.TypedKey(fyne.KeyEscape) || r.TypedKey(fyne.KeyEscape) {
		t.Error("Esc is the view's only while there is a selection")
	}
}

func TestTheReadersLineStaysThroughAResizeAndAnUpdate(t *testing.T) {
	r := newRig(t, 1100, files(2, 300))
	r.press(fyne.KeyRight, fyne.KeyPageDown, fyne.KeyPageDown)
	was := r.topLine()
	r.window.Resize(fyne.NewSize(420, 500))
	if r.topLine() != was {
		t.Errorf("a resize moved from %q to %q", was, r.topLine())
	}
	r.Update(r.read(difftest.Patch("new", "+a") + difftest.Patch("price/1.go", append([]string{"+a", "+b"}, difftest.Code(300)...)...)))
	if r.topLine() != was || r.File() != "price/1.go" {
		t.Errorf("an update moved from %q to %q", was, r.topLine())
	}
}

func TestAnyKeysAndUpdatesLeaveEveryPixelPainted(t *testing.T) {
	r := newRig(t, 500, "")
	line := rapid.StringMatching("[ +-](x{90}|[a\t界é\u202e]{0,60})")
	patch := rapid.Custom(func(t *rapid.T) (patch string) {
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`[abc]`), 0, 3).Draw(t, "files") {
			patch += difftest.Patch(name, rapid.SliceOfN(line, 1, 40).Draw(t, "lines")...)
		}
		return patch
	})
	keys := rapid.SampledFrom([]fyne.KeyName{fyne.KeyDown, fyne.KeyPageDown, fyne.KeyPageUp, fyne.KeyEnd, fyne.KeyRight, fyne.KeyLeft, fyne.KeyUp})
	rapid.Check(t, func(t *rapid.T) {
		r.Open(r.read(patch.Draw(t, "first")))
		r.press(rapid.SliceOfN(keys, 0, 6).Draw(t, "keys")...)
		r.Update(r.read(patch.Draw(t, "second")))
		clear(r.sheet.painter.image.Pix)
		picture := r.picture()
		for y := range picture.Rect.Dy() {
			if picture.RGBAAt(0, y).A == 0 || picture.RGBAAt(picture.Rect.Dx()-1, y).A == 0 {
				t.Fatalf("row %d of the picture is bare", y)
			}
		}
	})
}

func TestAnUnreadableFileSaysSo(t *testing.T) {
	r := newRig(t, 700, "diff --git a/a b/a\n@@ -1,9 +1 @@\n-a\n")
	if f := r.sheet.page.Files[0]; f.LineCounts != (diff.LineCounts{}) || !strings.Contains(r.topLine(), "cannot be read") {
		t.Errorf("it says %q", r.topLine())
	}
}

func TestAHugeDiffScrollsByItsThumbAndByTheWheel(t *testing.T) {
	r := newRig(t, 700, files(1, 20_000))
	s := r.sheet
	if thumb := test.TempWidgetRenderer(t, s.scrollbar).Objects()[0].Size().Height; thumb < 20 {
		t.Errorf("the thumb is %v high", thumb)
	}
	s.scrollbar.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(5, s.Size().Height)}})
	test.Scroll(r.window.Canvas(), fyne.NewPos(300, 300), 0, float32(3*s.rowHeight()))
	if left := s.end() - s.row(); left < 2.9 || left > 3.1 {
		t.Errorf("it stopped %v rows from the end, want 3", left)
	}
}

// BenchmarkOpen goes from the bytes of 20,000 lines to their first picture.
func BenchmarkOpen(b *testing.B) {
	r, patch := newRig(b, 1120, ""), files(20, 1000)
	for b.Loop() {
		r.Open(r.read(patch))
		r.picture()
	}
}

// BenchmarkScroll pages through 20,000 lines, and times the UI thread's part of each step.
func BenchmarkScroll(b *testing.B) {
	r := newRig(b, 1120, files(1, 20_000))
	var worst time.Duration
	for b.Loop() {
		if r.sheet.row() >= r.sheet.end()-1 {
			r.press(fyne.KeyHome)
		}
		began := time.Now()
		r.press(fyne.KeyPageDown)
		r.picture()
		worst = max(worst, time.Since(began))
		b.StopTimer()
		r.queue.Finish()
		b.StartTimer()
	}
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
}
