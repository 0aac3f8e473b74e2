package pulls

import (
	"slices"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/plain"
	"perch/ui/cardlist"
	"perch/ui/kit"
	"perch/ui/popup"
)

// A keyed command has a letter, which is free here as no terminal has the keyboard.
type keyed struct {
	key         rune
	label, hint string
	run         func()
}

// pullCommands are those on the pane's pull request.
func (s *Screen) pullCommands() []keyed {
	p := s.pane
	if p.subject == nil {
		return nil
	}
	list := []keyed{
		{'P', "Play", "plays", p.play.OnClick},
		{'M', "Merge…", "merges", p.askToMerge},
		{'O', "Open on GitHub", "opens on GitHub", p.openOnGitHub},
	}
	if p.goTo.Visible() {
		list[0].label, list[0].hint = "Go to session", "goes to its session"
	}
	if p.newer.Visible() {
		list = slices.Insert(list, 0, keyed{'N', "Show the newer diff", "shows the newer diff", p.showNewest})
	}
	subject := p.subject
	for i, c := range list {
		list[i].run = func() {
			if p.subject == subject { // a menu or the palette may outlast it
				c.run()
			}
		}
	}
	return list
}

func (s *Screen) commands() []keyed {
	if s.workspace == "" {
		return nil
	}
	return append(s.pullCommands(), keyed{'R', "Refresh the pull requests", "refreshes", s.refresh})
}

// Commands implements hub.Screen.
func (s *Screen) Commands() (table kit.Commands) {
	for _, c := range s.commands() {
		table = append(table, kit.Command{Label: c.label, Detail: string(c.key), Run: c.run})
	}
	if s.pane.Visible() {
		table = append(table, s.pane.diff.Commands()...)
	}
	return table
}

func (s *Screen) keyHints() string {
	if subject := s.pane.subject; subject != nil && subject.checking {
		return "Asking GitHub whether it can be merged…"
	}
	hints := []string{"Enter reads"}
	if s.reading {
		hints[0] = "Esc goes back"
	}
	if s.pane.Visible() {
		hints = append(hints, "Tab turns between diff and description")
	}
	for _, c := range s.commands() {
		hints = append(hints, string(c.key)+" "+c.hint)
	}
	return plain.Join(hints...)
}

// TypedCharacter implements hub.CharacterScreen. As a key, the P that goes to a session would be typed there too.
func (s *Screen) TypedCharacter(r rune) {
	for _, c := range s.commands() {
		if c.key == unicode.ToUpper(r) {
			c.run()
		}
	}
}

// TypedKey implements hub.Screen.
func (s *Screen) TypedKey(key fyne.KeyName) {
	switch {
	case s.placard.Visible():
		s.placard.TypedKey(key)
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
		s.point(row)
	case kit.IsEnter(key):
		s.setReading(true)
	case key == fyne.KeyF: // the arrows are now for the diff's files
		s.setReading(true)
		return false
	case key == desktop.KeyMenu && s.list.Row(s.listed()) != nil:
		s.showMenu(s.row, s.App.Driver().AbsolutePositionForObject(s.list.Row(s.row)).AddXY(gap, cardlist.CardHeight))
	default:
		return false
	}
	return true
}

func (p *pane) typedKey(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyTab:
		p.describe(!p.describing)
		return true
	case p.placard.Visible():
		return p.placard.TypedKey(key)
	case p.describing && key == fyne.KeySpace:
		return p.description.Scroll(fyne.KeyPageDown)
	case p.describing:
		return p.description.Scroll(key)
	}
	return p.diff.TypedKey(key)
}

func (s *Screen) showMenu(row int, at fyne.Position) {
	s.point(row)
	var items []popup.Item
	for _, c := range s.pullCommands() {
		items = append(items, popup.Item{Label: c.label, Keys: string(c.key), Run: c.run})
	}
	s.Host.Menu(items, at)
}
