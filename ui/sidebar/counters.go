package sidebar

import (
	"strconv"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/present"
)

// counters counts sessions by tone, each as a mark and a number.
type counters struct {
	marks    [present.Tones]*kit.Icon
	numbers  [present.Tones]*kit.Text
	markSize float32
}

func newCounters(textSize, markSize float32) counters {
	t := counters{markSize: markSize}
	for tone := range present.Tones {
		t.marks[tone], t.numbers[tone] = kit.NewMark(tone), kit.NewText("", kit.Font{Size: textSize, Bold: tone == present.Waiting}, kit.Ink)
	}
	return t
}

func (t *counters) parts() (parts []fyne.CanvasObject) {
	for tone := range present.Tones {
		parts = append(parts, t.marks[tone], t.numbers[tone])
	}
	return parts
}

func (t *counters) gap() float32 { return t.markSize / 2 }

// measure writes a tone's count, and returns the room that it takes.
func (t *counters) measure(tone, count int) float32 {
	t.numbers[tone].Set(strconv.Itoa(count), kit.Ink)
	return t.markSize + 2 + t.numbers[tone].Width()
}

func (t *counters) width(counts present.Counts) (width float32) {
	for tone, count := range counts {
		if count > 0 {
			width += t.measure(tone, count) + t.gap()
		}
	}
	return max(width-t.gap(), 0)
}

// place shows as many counts as fit between x and limit, most urgent first.
func (t *counters) place(parent fyne.CanvasObject, counts present.Counts, x, y, limit, height float32) {
	for tone, count := range counts {
		width := t.measure(tone, count)
		shown := count > 0 && x+width <= limit
		kit.SetVisible(parent, t.marks[tone], shown)
		kit.SetVisible(parent, t.numbers[tone], shown)
		if shown {
			kit.Put(t.marks[tone], x, y+float32(int(height-t.markSize)/2), t.markSize, t.markSize)
			kit.Put(t.numbers[tone], x+t.markSize+2, y, t.numbers[tone].Width(), height)
		}
		if count > 0 {
			x += width + t.gap()
		}
	}
}
