package pulls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/base/plain"
	"perch/ui/cardlist"
	"perch/ui/kit"
	"perch/ui/worklist"
)

// pullCommands are those on the pane's pull request.
func (s *Screen) pullCommands() (keys worklist.Keys) {
	p, subject := s.pane, s.pane.selected
	if subject == nil {
		return nil
	}
	if p.newer.Visible() {
		keys = keys.With("N", "Show the newer diff", "shows the newer diff", p.showNewest)
	}
	if p.fix.Visible() {
		keys = keys.With("X", "Send the checks and comments to its session", "sends them to be fixed", p.sendFix)
	}
	keys = append(keys, worklist.Start(p.goTo.Visible(), p.start.OnClick)).
		With("M", "Merge…", "merges", p.askToMerge).
		With("O", "Open on GitHub", "opens on GitHub", p.openOnGitHub)
	for i, c := range keys {
		keys[i].Run = func() {
			if p.selected == subject { // a menu or the palette may outlast it
				c.Run()
			}
		}
	}
	return keys.About(title(subject.newest))
}

func (s *Screen) commands() worklist.Keys {
	if s.workspace == "" {
		return nil
	}
	return s.pullCommands().With("R", "Refresh the pull requests", "refreshes", s.refresh)
}

// Commands implements hub.Screen.
func (s *Screen) Commands() kit.Commands {
	if !s.reviewing() {
		return s.commands().Table()
	}
	return append(s.commands().Table(), s.pane.review.Commands()...)
}

func (s *Screen) reviewing() bool { return s.pane.Visible() && s.pane.review.Visible() }

func (s *Screen) keyHints() string {
	switch subject := s.pane.selected; {
	case subject == nil:
		return ""
	case subject.checking:
		return "Asking GitHub whether it can be merged…"
	case s.pane.Visible():
		return plain.Join(s.commands().Hints(s.reading), "Tab switches tabs")
	}
	return s.commands().Hints(s.reading)
}

// TypedCharacter implements hub.CharacterScreen.
func (s *Screen) TypedCharacter(r rune) {
	switch {
	case r == worklist.MenuKey:
		s.showMenuByKey()
	case s.reviewing() && s.pane.review.TypedRune(r):
		s.setReading(true)
	default:
		s.commands().Press(r)
	}
}

// TypedKey implements hub.Screen.
func (s *Screen) TypedKey(key fyne.KeyName) {
	switch {
	case s.workspace == "":
		s.chooser.TypedKey(key)
	case key == desktop.KeyMenu:
		s.showMenuByKey()
	case s.emptyState.Visible():
		s.emptyState.TypedKey(key)
	case !s.reading && s.typedOnList(key):
	case s.pane.Visible() && s.pane.typedKey(key):
	case key == fyne.KeyEscape:
		s.setReading(false)
	}
}

// typedOnList leaves the page keys to a pane that is beside the list.
func (s *Screen) typedOnList(key fyne.KeyName) bool {
	from := s.row
	if s.listed() == cardlist.None && key == fyne.KeyDown {
		from-- // its successor has taken its row
	}
	switch row, moves := s.list.Step(from, key); {
	case s.pane.Visible() && (key == fyne.KeyPageUp || key == fyne.KeyPageDown):
		return false
	case moves:
		s.selectPull(row)
	case kit.IsEnter(key):
		s.setReading(true)
	case key == fyne.KeyF: // the arrows are now for the diff's files
		s.setReading(true)
		return false
	default:
		return false
	}
	return true
}

func (p *pane) typedKey(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyTab:
		p.showTab((p.tab + 1) % tabCount)
		return true
	case p.emptyState.Visible():
		return p.emptyState.TypedKey(key)
	case p.tab != diffTab && key == fyne.KeySpace:
		return p.description.Scroll(fyne.KeyPageDown)
	case p.tab != diffTab:
		return p.description.Scroll(key)
	}
	return p.review.TypedKey(key)
}

func (s *Screen) showMenu(row int, at fyne.Position) {
	s.selectPull(row)
	s.Host.Menu(s.pullCommands().Menu(nil), at)
}

func (s *Screen) showMenuByKey() {
	row := s.listed()
	if row == cardlist.None {
		return
	}
	s.list.ScrollTo(row)
	if card := s.list.Row(row); s.list.Visible() && card != nil {
		s.showMenu(row, worklist.Under(card))
	} else {
		s.showMenu(row, worklist.Under(s.pane.title))
	}
}
