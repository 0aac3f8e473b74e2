package hub

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/palette"
)

// titled is a screen with two wide tools.
type titled struct {
	promptScreen
	title string
	tools []fyne.CanvasObject
}

func (s *titled) Title() string              { return s.title }
func (s *titled) Tools() []fyne.CanvasObject { return s.tools }
func (*titled) SetInSight(bool)              {}

func (f *fixture) reopenWith(titles ...string) {
	f.open.fyne.Close()
	for _, title := range titles {
		tools := []fyne.CanvasObject{kit.NewButton("New issue…", nil), kit.NewButton("GitHub issues", nil)}
		f.Tabs = append(f.Tabs, func(Host) Screen { return &titled{promptScreen{f.Prompts.NewScreen()}, title, tools} })
	}
	f.Show()
}

func TestNothingInTheBarOverlapsAtAnyWidth(t *testing.T) {
	withHub(t, 0, func(f *fixture) {
		f.reopenWith("Board", "Pull requests")
		b := f.open.bar
		for _, screen := range f.open.screens[:4] {
			f.open.showScreen(screen)
			b.switcher.label.Set(strings.Repeat("orchard ", 9), kit.Ink)
			for width := f.open.MinSize().Width; width < 1000; width += 13 {
				b.Resize(fyne.NewSize(width, barHeight))
				var edge float32
				for _, o := range slices.Concat([]fyne.CanvasObject{b.switcher, b.folded}, b.fixed[len(b.fixed)-len(b.tabs):], b.tools) {
					if !o.Visible() {
						continue
					}
					if o.Position().X < edge {
						f.Fatalf("on %s at %v, a %T begins under its neighbour", screen.Title(), width, o)
					}
					edge = o.Position().X + o.Size().Width
				}
				if edge > width || b.switcher.Size().Width < shortestName || b.folded.Visible() == b.tabs[0].Visible() {
					f.Fatalf("on %s at %v, the bar ends at %v and the switcher has %v", screen.Title(), width, edge, b.switcher.Size().Width)
				}
			}
			if b.folded.Visible() {
				f.Errorf("on %s the tabs stay folded in a wide window", screen.Title())
			}
		}
	})
}

func TestAnyWindowLeadsToATab(t *testing.T) {
	withHub(t, 0, func(f *fixture) {
		titles := []string{"Board", "Pull requests"}
		f.reopenWith(titles...)
		for i, title := range titles {
			f.open.fyne.Close()
			f.Table(palette.Origin{}, titles...)[i].Run()
			f.want("the tab", f.open.current.Title(), title)
		}
	})
}
