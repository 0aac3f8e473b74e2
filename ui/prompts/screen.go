package prompts

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const keysHeight float32 = 28

// Screen lists a workspace's prompts. While hidden it follows nothing and draws nothing.
type Screen struct {
	*fyne.Container
	// Tool is the button for the hub's bar.
	Tool fyne.CanvasObject

	shared    *Shared
	workspace workspace.ID
	list      []present.Prompt
	current   prompts.ID
	unfolded  bool
	// stopWatching ends the updates, and is nil out of sight.
	stopWatching func()
	tick         kit.Timer

	scroller *kit.Scroller
	rows     []*row
	drawer   *drawer
	keys     *kit.Text
	empty    *kit.EmptyState
}

// NewScreen returns a screen that is out of sight.
func (d *Shared) NewScreen() *Screen {
	s := &Screen{shared: d, scroller: kit.NewScroller(), drawer: newDrawer(), keys: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted)}
	compose := kit.Command{Label: "New prompt…", Run: s.compose}
	s.Tool, s.empty = kit.NewButton(compose.Label, compose.Run), kit.NewEmptyState()
	s.empty.Set(glyph.RunNow, "No saved prompts yet", "Save what you ask often. Start it in one click, or on a schedule.", compose)
	s.scroller.Area.Objects = []fyne.CanvasObject{s.drawer.Container}
	s.scroller.OnScrolled = func(fyne.Position) { s.draw() }
	s.Container = kit.Panel(func(size fyne.Size) {
		kit.Put(s.scroller.Scroll, 0, 0, size.Width, size.Height-keysHeight)
		kit.Put(s.keys, gap+4, size.Height-keysHeight, size.Width-2*gap, keysHeight)
		s.empty.Resize(size)
		s.draw()
	}, s.scroller.Scroll, s.keys, s.empty.Container)
	return s
}

// ShowWorkspace lists the prompts of a workspace, or of all for none, with the sessions as they now are.
func (s *Screen) ShowWorkspace(id workspace.ID) {
	s.workspace = id
	s.update()
}

// SetInSight starts or stops following the prompts and the clock.
func (s *Screen) SetInSight(inSight bool) {
	switch {
	case inSight == (s.stopWatching != nil):
	case inSight:
		var ctx context.Context
		ctx, s.stopWatching = context.WithCancel(context.Background())
		s.update()
		go kit.Follow(ctx, s.shared.List(), func([]present.Prompt) { s.update() })
		go kit.Follow(ctx, s.shared.State.Schedules, func(schedule.Snapshot) { s.update() })
	default:
		s.stopWatching()
		s.stopWatching = nil
		s.tick.Stop()
	}
}

func (s *Screen) update() {
	if s.stopWatching == nil {
		return
	}
	s.list = s.shared.in(s.workspace)
	if s.index() < 0 {
		s.current, s.unfolded = "", false
		if len(s.list) > 0 {
			s.current = s.list[0].ID
		}
	}
	s.draw()
	s.tick.Start(time.Minute, s.update) // for "today" to become "yesterday"
}

func (s *Screen) index() int {
	return slices.IndexFunc(s.list, func(p present.Prompt) bool { return p.ID == s.current })
}

func (s *Screen) rowOf(i int) (shown present.PromptRow, now time.Time) {
	state := s.shared.State
	book, p := state.Schedules.Get(), s.list[i]
	now = s.shared.Now().In(book.Zone)
	return present.PromptRowOf(p, book.Records[schedule.Job(p.ID)], state.Workspaces.Get(), state.Sessions.Get(), now), now
}

// top is where a row begins.
func (s *Screen) top(i, current int) float32 {
	y := gap + float32(i)*(rowHeight+rowGap)
	if s.unfolded && i > current {
		y += s.drawer.height
	}
	return y
}

// draw places only the rows that are in sight, so a long list costs no more than a short one.
func (s *Screen) draw() {
	area, width, current := s.scroller.Area, s.Size().Width-2*gap, s.index()
	kit.SetVisible(s.Container, s.empty.Container, len(s.list) == 0)
	kit.SetVisible(area, s.drawer.Container, s.unfolded)
	s.keys.Set(s.keyHints(), kit.Muted)
	if s.unfolded {
		shown, now := s.rowOf(current)
		s.drawer.show(shown, present.History(shown.Runs, now), s.rowCommands().table(), width)
		kit.Put(s.drawer.Container, gap, s.top(current, current)+rowHeight, width, s.drawer.height)
	}
	s.scroller.SetHeight(s.top(len(s.list), current))

	used, from := 0, s.scroller.Offset.Y
	for i, p := range s.list {
		top := s.top(i, current)
		if top+rowHeight < from || top > from+s.Size().Height {
			continue
		}
		if used == len(s.rows) {
			s.rows = append(s.rows, newRow(s.toggle, s.start))
			area.Add(s.rows[used])
		}
		r := s.rows[used]
		shown, _ := s.rowOf(i)
		r.show(shown, s.unfolded && i == current)
		r.start.set(s.shared.action(p, s.workspace))
		r.setCurrent(i == current)
		kit.Put(r, gap, top, width, rowHeight)
		used++
	}
	for i, r := range s.rows {
		kit.SetVisible(area, r, i < used)
	}
}

func (s *Screen) choose(i int) {
	if len(s.list) == 0 {
		return
	}
	i = min(max(i, 0), len(s.list)-1)
	s.current = s.list[i].ID
	s.draw()
	top := s.top(i, i)
	kit.ScrollTo(s.scroller.Scroll, top-gap, s.top(i+1, i)-top+gap)
	s.draw()
}

func (s *Screen) toggle(shown present.PromptRow) {
	s.current, s.unfolded = shown.ID, s.current != shown.ID || !s.unfolded
	s.choose(s.index())
}

func (s *Screen) start(shown present.PromptRow) { s.shared.run(shown.Prompt, s.workspace) }

func (s *Screen) compose() { s.shared.compose(s.workspace) }
