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

// screen shows a workspace's cards. While hidden it reads nothing and draws nothing.
type screen struct {
	shared    *Shared
	host      hub.Host
	workspace workspace.ID
	// stopWatching ends the updates, and is nil out of sight.
	stopWatching func()
	tick         kit.Timer

	index    *searchIndex // nil until the board has been read
	cards    columns
	work     map[board.ID]service.CardWork
	moves    *moves
	starting map[cardKey]bool
	// current is the card that the keys act on, at position. Awaited is one to make current when it appears.
	current, awaited board.ID
	position         position
	reading          bool
	drag             drag

	panel      *fyne.Container
	columns    *columnsView
	banner     *worklist.Banner
	warning    *worklist.Banner
	emptyState *kit.EmptyState
	reader     *worklist.Reader
	filter     *kit.Field
	hints      *kit.Text
	more       *kit.IconButton
	add        *kit.Button
}

func newScreen(d *Shared, host hub.Host) *screen {
	s := &screen{
		shared: d, host: host, starting: map[cardKey]bool{},
		banner: worklist.NewBanner("This board cannot be read, so Perch changes nothing in it"), emptyState: kit.NewEmptyState(),
		warning: worklist.NewBanner("Part of " + board.LayoutFile + " has no effect"),
		filter:  kit.NewField("Filter ( / )"), hints: worklist.NewHints(),
	}
	s.columns, s.drag.ghost = newColumnsView(s.newList), cardlist.NewCardView()
	s.reader = worklist.NewReader(d.Commands.OpenWebLink, s.showCardMenu, func() { s.setReading(false) })
	s.add, s.more = kit.NewButton("New card…", s.compose), kit.NewIconButton(glyph.More, s.showBoardMenu).WithHint("The board’s menu")
	s.filter.OnChanged, s.filter.OnKey = s.applyFilter, s.typedInFilter
	s.filter.OnChord = func(key fyne.KeyName) { host.Table().PressInField(key) }
	s.drag.ghost.Hide()
	s.panel = kit.Panel(func(fyne.Size) { s.place() },
		s.columns.Scroll, s.emptyState.Container, s.banner.Container, s.warning.Container, s.reader.Container, s.filter, s.hints, s.drag.ghost)
	return s
}

func (s *screen) newList(column int) *cardlist.List {
	l := cardlist.New()
	on := func(do func()) func(int) {
		return func(row int) {
			s.host.TakeKeyboard()
			s.selectCard(position{column, row})
			do()
		}
	}
	l.OnClick, l.OnOpen, l.OnStart = on(func() {}), on(func() { s.setReading(true) }), on(func() { s.start(s.current, false) })
	l.OnMenu = func(row int, at fyne.Position) { on(func() { s.showCardMenu(at) })(row) }
	l.OnDragStart = func(row int, grip fyne.Position) { on(func() { s.startDrag(grip) })(row) }
	l.OnDrag, l.OnDrop = s.moveDrag, s.drop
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
	inSight := s.stopWatching != nil
	s.SetInSight(false)
	s.columns.setCount(0)
	s.workspace, s.index, s.cards, s.moves = id, nil, nil, &moves{steps: map[board.ID]string{}}
	s.current, s.awaited, s.position, s.reading = "", "", position{}, false
	s.filter.SetText("")
	s.SetInSight(inSight)
}

func (s *screen) SetInSight(inSight bool) {
	switch {
	case inSight == (s.stopWatching != nil):
	case inSight:
		var ctx context.Context
		ctx, s.stopWatching = context.WithCancel(context.Background())
		s.shared.recent = s.workspace
		s.refilter()
		go s.watch(ctx, s.workspace)
		go kit.Follow(ctx, s.shared.Machine.CardLinks, func(board.Links) { s.draw() })
		go kit.Follow(ctx, s.shared.Machine.PullOwners, func(pullowner.Snapshot) { s.draw() })
		go kit.Follow(ctx, s.shared.Drafts.List(), func(drafts.List) { s.draw() })
	default:
		s.cancelDrag()
		s.stopWatching()
		s.stopWatching = nil
		s.tick.Stop()
	}
}

// watch is the one method that is not for the UI thread.
func (s *screen) watch(ctx context.Context, id workspace.ID) {
	for snapshot := range api.WatchBoard.Watch(ctx, s.shared.Machine, id) {
		p := newSearchIndex(snapshot)
		kit.DoAndWait(ctx, func() {
			s.index = p
			s.refilter()
		})
	}
}

// refilter sorts the cards into columns afresh. If the current one has gone, its neighbour takes over.
func (s *screen) refilter() {
	if s.stopWatching == nil {
		return
	}
	s.cards = nil
	if s.index != nil {
		s.moves.confirm(s.index)
		s.cards = s.index.filter(s.filter.Text, s.moves.steps)
	}
	_, arrived := s.cards.find(s.awaited)
	if arrived {
		s.current, s.awaited = s.awaited, ""
	}
	at, found := s.cards.find(s.current)
	s.reading = s.reading && found
	if !found {
		at, found = s.cards.nearest(s.position, 1)
		if !found {
			at, _ = s.cards.nearest(position{}, 1)
		}
	}
	s.choose(at)
	if arrived {
		s.columns.reveal(at)
	}
}

func (s *screen) choose(at position) {
	s.position, s.current = at, ""
	if s.cards.at(at) != nil {
		s.current = s.cards.at(at).ID
	}
	s.draw()
}

// selectCard makes a card the current one, and brings it into view.
func (s *screen) selectCard(at position) {
	s.choose(at)
	s.columns.reveal(at)
}

func (s *screen) cardStateOf(c *board.Card) cardState {
	key, layout := cardKey{s.workspace, c.ID}, s.index.Layout
	_, known := layout.Column(c.Step)
	return cardState{
		Card: *c, CardWork: s.work[c.ID], starting: s.starting[key], unsaved: s.shared.Drafts.Get(key.draft()).Changed(),
		working: known && c.Step == layout.Working(), unknownStep: !known && s.index.Error == "",
	}
}

// draw costs only as much as there are cards on view and sessions.
func (s *screen) draw() {
	if s.stopWatching == nil {
		return
	}
	now := s.shared.Now()
	s.work = s.shared.Machine.CardWork(s.workspace)
	s.columns.setCount(len(s.cards))
	for column, pile := range s.cards {
		list, selected := s.columns.lists[column], cardlist.None
		if column == s.position.column {
			selected = s.position.row
		}
		list.SetCards(len(pile), func(row int) cardlist.Card {
			face := s.cardStateOf(pile[row]).face(now)
			face.Faded = pile[row].ID == s.drag.card
			return face
		})
		list.SetHeading(cardlist.Heading(s.index.Layout.Steps[column].Name, len(pile)))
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
	s.tick.Stop()
	if !first.IsZero() {
		s.tick.Start(first.Sub(now), s.draw)
	}
}

// explain says why there are no cards to show, unless the banner does.
func (s *screen) explain() {
	switch {
	case s.index == nil:
		s.emptyState.Set(glyph.None, "", "Reading the cards…")
	case s.current != "" || s.index.Error != "":
		s.emptyState.Set(glyph.None, "", "")
	case len(s.index.Cards) > 0:
		s.emptyState.Set(glyph.Search, "No card matches", "The filter looks for each of its words in a card’s title, text, kind and id.",
			kit.Command{Label: "Clear the filter", Run: s.clearFilter})
	default:
		s.emptyState.Set(glyph.Columns, "No cards yet",
			"A card is a Markdown file in "+present.Folder(s.index.Dir, s.shared.Home)+". You can start a session on one, and sessions can file their own.",
			kit.Command{Label: "New card…", Run: s.compose})
	}
}

func (s *screen) keyHints() string {
	c := s.cards.at(s.position)
	if c == nil {
		return ""
	}
	var matches string
	if n := len(s.index.Cards); s.cards.count() < n {
		matches = strconv.Itoa(s.cards.count()) + " of " + present.Plural(n, "card")
	}
	hints := plain.Join(matches, s.commands().Hints(s.reading))
	return plain.Join(hints, when(c.Error == "", kit.ChordLabel(fyne.KeyLeft)+" or Right moves"), worklist.MenuHint)
}

func (s *screen) place() {
	size := s.panel.Size()
	if s.stopWatching == nil || size.IsZero() {
		return
	}
	var fault, warning string
	var remedies kit.Commands
	if s.index != nil {
		fault, warning, remedies = s.index.Error, s.index.Warning, s.errorCommands()
	}
	// A board has an error or a warning, and never both. Only the first command, to open
	// the file, suits a warning.
	top := max(s.banner.Show(fault, size.Width, remedies...), s.warning.Show(warning, size.Width, remedies[:min(len(remedies), 1)]...))
	foot := size.Height - worklist.FooterHeight
	width := size.Width // of the columns
	if s.reading {
		width = 0
		if size.Width >= worklist.SideBySide {
			width = size.Width - min(max(float32(int(size.Width*0.4)), 400), 640)
		}
		left := max(width, gap)
		kit.Put(s.reader.Container, left, top+gap, size.Width-left-gap, foot-top-gap)
		s.read()
	}
	kit.SetVisible(s.panel, s.reader.Container, s.reading)
	kit.SetVisible(s.panel, s.columns.Scroll, width > 0)
	if width > 0 {
		kit.Put(s.columns.Scroll, 0, top, width, foot-top+gap/2)
	}
	kit.Put(s.emptyState.Container, 0, top+3*gap, size.Width, foot-top-3*gap)
	kit.Put(s.filter, gap, foot+7, filterWidth-gap, worklist.FooterHeight-14)
	kit.Put(s.hints, filterWidth+14, foot, size.Width-filterWidth-14-gap, worklist.FooterHeight)
}
