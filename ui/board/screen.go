package board

import (
	"context"
	"strconv"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/board"
	"perch/internal/feature/drafts"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/worklist"
)

const gap, filterWidth = worklist.Gap, 220

// screen shows a workspace's cards. Out of sight it reads nothing and draws nothing.
type screen struct {
	desk      *Desk
	host      hub.Host
	workspace workspace.ID
	// leave stops the following, and is nil out of sight.
	leave func()
	tick  kit.Timer

	pack     *pack // nil until the board has been read
	piles    piles
	work     map[board.ID]service.CardWork
	moves    *moves
	starting map[cardKey]bool
	// current is the card that the keys act on, at spot. Awaited is one to make current when it appears.
	current, awaited board.ID
	spot             spot
	reading          bool
	drag             drag

	panel   *fyne.Container
	columns *columns
	banner  *worklist.Banner
	warning *worklist.Banner
	placard *kit.Placard
	reader  *worklist.Reader
	filter  *kit.Field
	hints   *kit.Text
	more    *kit.IconButton
	add     *kit.Button
}

func newScreen(d *Desk, host hub.Host) *screen {
	s := &screen{
		desk: d, host: host, starting: map[cardKey]bool{},
		banner: worklist.NewBanner("This board cannot be read, so Perch changes nothing in it"), placard: kit.NewPlacard(),
		warning: worklist.NewBanner("Part of " + board.LayoutFile + " has no effect"),
		filter:  kit.NewField("Filter ( / )"), hints: worklist.NewHints(),
	}
	s.columns, s.drag.ghost = newColumns(s.newList), cardlist.NewFace()
	s.reader = worklist.NewReader(d.Commands.OpenWebLink, s.showCardMenu, func() { s.setReading(false) })
	s.add, s.more = kit.NewButton("New card…", s.compose), kit.NewIconButton(glyph.More, s.showBoardMenu)
	s.filter.OnChanged, s.filter.OnKey = s.sift, s.typedInFilter
	s.filter.OnChord = func(key fyne.KeyName) { host.Table().PressInField(key) }
	s.drag.ghost.Hide()
	s.panel = kit.Panel(func(fyne.Size) { s.place() },
		s.columns.Scroll, s.placard.Container, s.banner.Container, s.warning.Container, s.reader.Container, s.filter, s.hints, s.drag.ghost)
	return s
}

func (s *screen) newList(column int) *cardlist.List {
	l := cardlist.New()
	on := func(do func()) func(int) {
		return func(row int) {
			s.host.TakeKeyboard()
			s.point(spot{column, row})
			do()
		}
	}
	l.OnClick, l.OnOpen, l.OnPlay = on(func() {}), on(func() { s.setReading(true) }), on(func() { s.play(s.current, false) })
	l.OnMenu = func(row int, at fyne.Position) { on(func() { s.showCardMenu(at) })(row) }
	l.OnDragStart = func(row int, grip fyne.Position) { on(func() { s.lift(grip) })(row) }
	l.OnDrag, l.OnDrop = s.carry, s.drop
	return l
}

func (*screen) Title() string                { return Title }
func (s *screen) Content() fyne.CanvasObject { return s.panel }
func (s *screen) Tools() []fyne.CanvasObject { return []fyne.CanvasObject{s.add, s.more} }
func (s *screen) Close()                     { s.SetInSight(false) }

func (s *screen) ShowWorkspace(id workspace.ID) {
	if id == s.workspace {
		s.draw()
		return
	}
	inSight := s.leave != nil
	s.SetInSight(false)
	s.columns.setCount(0)
	s.workspace, s.pack, s.piles, s.moves = id, nil, nil, &moves{steps: map[board.ID]string{}}
	s.current, s.awaited, s.spot, s.reading = "", "", spot{}, false
	s.filter.SetText("")
	s.SetInSight(inSight)
}

func (s *screen) SetInSight(inSight bool) {
	switch {
	case inSight == (s.leave != nil):
	case inSight:
		var ctx context.Context
		ctx, s.leave = context.WithCancel(context.Background())
		s.desk.recent = s.workspace
		s.deal()
		go s.watch(ctx, s.workspace)
		go kit.Follow(ctx, s.desk.Machine.CardLinks, func(board.Ties) { s.draw() })
		go kit.Follow(ctx, s.desk.Machine.PullOwners, func(pullowner.Book) { s.draw() })
		go kit.Follow(ctx, s.desk.Drafts.List(), func(drafts.List) { s.draw() })
	default:
		s.letGo()
		s.leave()
		s.leave = nil
		s.tick.Stop()
	}
}

// watch is the one method that is not for the UI thread.
func (s *screen) watch(ctx context.Context, id workspace.ID) {
	for snapshot := range api.WatchBoard.Watch(ctx, s.desk.Machine, id) {
		p := newPack(snapshot)
		kit.DoAndWait(ctx, func() {
			s.pack = p
			s.deal()
		})
	}
}

// deal sorts the cards into columns afresh. If the current one has gone, its neighbour takes over.
func (s *screen) deal() {
	if s.leave == nil {
		return
	}
	if s.piles = nil; s.pack != nil {
		s.moves.confirm(s.pack)
		s.piles = s.pack.deal(s.filter.Text, s.moves.steps)
	}
	_, arrived := s.piles.find(s.awaited)
	if arrived {
		s.current, s.awaited = s.awaited, ""
	}
	at, found := s.piles.find(s.current)
	if s.reading = s.reading && found; !found {
		if at, found = s.piles.seek(s.spot, 1); !found {
			at, _ = s.piles.seek(spot{}, 1)
		}
	}
	if s.choose(at); arrived {
		s.columns.reveal(at)
	}
}

func (s *screen) choose(at spot) {
	if s.spot, s.current = at, ""; s.piles.at(at) != nil {
		s.current = s.piles.at(at).ID
	}
	s.draw()
}

// point makes a card the current one, and brings it into view.
func (s *screen) point(at spot) {
	s.choose(at)
	s.columns.reveal(at)
}

func (s *screen) standingOf(c *board.Card) standing {
	key, layout := cardKey{s.workspace, c.ID}, s.pack.Layout
	_, known := layout.Column(c.Step)
	return standing{
		Card: *c, CardWork: s.work[c.ID], starting: s.starting[key], unsaved: s.desk.Drafts.Get(key.draft()).Changed(),
		working: known && c.Step == layout.Working(), astray: !known && s.pack.Fault == "",
	}
}

// draw costs only as much as there are cards on view and sessions.
func (s *screen) draw() {
	if s.leave == nil {
		return
	}
	now := s.desk.Now()
	s.work = s.desk.Machine.CardWork(s.workspace)
	s.columns.setCount(len(s.piles))
	for column, pile := range s.piles {
		list, selected := s.columns.lists[column], cardlist.None
		if column == s.spot.column {
			selected = s.spot.row
		}
		list.SetCards(len(pile), func(row int) cardlist.Card {
			face := s.standingOf(pile[row]).face(now)
			face.Faded = pile[row].ID == s.drag.card
			return face
		})
		list.SetHeading(cardlist.Heading(s.pack.Layout.Steps[column].Name, len(pile)))
		list.Select(selected)
	}
	s.explain()
	s.hints.Set(s.keyHints(), kit.Muted)
	s.place()
	s.awaitNextTime(now)
}

// awaitNextTime draws again when "waiting 4m" would first read differently.
func (s *screen) awaitNextTime(now time.Time) {
	var first time.Time
	for _, w := range s.work {
		if _, next := present.Time(w.Session.Status, now); !next.IsZero() && (first.IsZero() || next.Before(first)) {
			first = next
		}
	}
	if s.tick.Stop(); !first.IsZero() {
		s.tick.Start(first.Sub(now), s.draw)
	}
}

// explain says why there are no cards to show, unless the banner does.
func (s *screen) explain() {
	switch {
	case s.pack == nil:
		s.placard.Set(glyph.None, "", "Reading the cards…")
	case s.current != "" || s.pack.Fault != "":
		s.placard.Set(glyph.None, "", "")
	case len(s.pack.Cards) > 0:
		s.placard.Set(glyph.Search, "No card matches", "The filter looks for each of its words in a card’s title, text, kind and id.",
			kit.Command{Label: "Clear the filter", Run: s.clearFilter})
	default:
		s.placard.Set(glyph.Columns, "No cards yet",
			"A card is a Markdown file in "+present.Folder(s.pack.Dir, s.desk.Home)+". Play starts a session on one, and sessions can file their own.",
			kit.Command{Label: "New card…", Run: s.compose})
	}
}

func (s *screen) keyHints() string {
	c := s.piles.at(s.spot)
	if c == nil {
		return ""
	}
	var matches string
	if n := len(s.pack.Cards); s.piles.count() < n {
		matches = strconv.Itoa(s.piles.count()) + " of " + present.Several(n, "card")
	}
	hints := plain.Join(matches, s.commands().Hints(s.reading))
	return plain.Join(hints, when(c.Fault == "", kit.ChordLabel(fyne.KeyLeft)+" or Right moves"), worklist.MenuHint)
}

func (s *screen) place() {
	size := s.panel.Size()
	if s.leave == nil || size.IsZero() {
		return
	}
	var fault, warning string
	var remedies kit.Commands
	if s.pack != nil {
		fault, warning, remedies = s.pack.Fault, s.pack.Warning, s.remedies()
	}
	// A board has a fault or a warning, and never both. Only the first remedy, to open the file, suits a warning.
	top := max(s.banner.Show(fault, size.Width, remedies...), s.warning.Show(warning, size.Width, remedies[:min(len(remedies), 1)]...))
	foot := size.Height - worklist.FootHeight
	width := size.Width // of the columns
	if s.reading {
		if width = 0; size.Width >= worklist.SideBySide {
			width = size.Width - min(max(float32(int(size.Width*0.4)), 400), 640)
		}
		left := max(width, gap)
		kit.Put(s.reader.Container, left, top+gap, size.Width-left-gap, foot-top-gap)
		s.read()
	}
	kit.Reveal(s.panel, s.reader.Container, s.reading)
	if kit.Reveal(s.panel, s.columns.Scroll, width > 0); width > 0 {
		kit.Put(s.columns.Scroll, 0, top, width, foot-top+gap/2)
	}
	kit.Put(s.placard.Container, 0, top+3*gap, size.Width, foot-top-3*gap)
	kit.Put(s.filter, gap, foot+7, filterWidth-gap, worklist.FootHeight-14)
	kit.Put(s.hints, filterWidth+14, foot, size.Width-filterWidth-14-gap, worklist.FootHeight)
}
