package issues

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/feature/github"
	"perch/ui/kit"
	"perch/ui/worklist"
)

func (s *Screen) issueCommands(i github.Issue) (keys worklist.Keys) {
	if _, has := s.Machine.IssueSession(i); has || !i.Closed {
		keys = append(keys, worklist.Start(has, func() { s.start(i) }))
	}
	if i.Closed {
		keys = keys.With("U", "Reopen", "reopens", func() { s.reopen(i) })
	} else {
		keys = keys.With("C", "Close…", "closes", func() { s.askToClose(i) })
	}
	return keys.With("O", "Open on GitHub", "opens on GitHub", func() { s.OpenLink(i.URL) }).About(i.Title)
}

func (s *Screen) commands() (keys worklist.Keys) {
	if i, chosen := s.current(); chosen {
		keys = s.issueCommands(i)
	}
	filter := kit.Command{Label: "Filter the issues by label…", Chords: kit.On(fyne.KeyF), Run: s.chooseLabels}
	keys = append(keys.With("N", "New issue…", "files", s.compose), worklist.Keyed{Command: filter, Key: "L", Hint: "filters"})
	return keys.With("R", "Refresh the issues", "refreshes", s.refresh)
}

// Commands implements hub.Screen.
func (s *Screen) Commands() kit.Commands { return s.commands().Table() }

func (s *Screen) keyHints() string {
	if _, chosen := s.current(); !chosen {
		return ""
	}
	return s.commands().Hints(s.reading)
}

// TypedCharacter implements hub.CharacterScreen.
func (s *Screen) TypedCharacter(r rune) {
	switch field := s.typeahead.Field(s.Now()); {
	case field != nil:
		field.TypedRune(r)
	case r == '/':
		s.chooseLabels()
	case r == worklist.MenuKey:
		s.showMenu(s.menuPlace())
	default:
		s.commands().Press(r)
	}
}

// TypedKey implements hub.Screen.
func (s *Screen) TypedKey(key fyne.KeyName) {
	if field := s.typeahead.Field(s.Now()); field != nil {
		field.TypedKey(&fyne.KeyEvent{Name: key})
		return
	}
	list := s.columns[s.column].list
	// Beside the reader, the arrows go from issue to issue. The other keys scroll its text.
	browses := !s.reading || list.Visible() && (key == fyne.KeyUp || key == fyne.KeyDown)
	switch row, moves := list.Step(s.row, key); {
	case key == fyne.KeyEscape && !s.reading && len(s.filters[s.workspace]) > 0:
		s.filter(nil)
	case s.emptyState.Visible():
		s.emptyState.TypedKey(key)
	case key == fyne.KeyEscape:
		s.setReading(false)
	case kit.IsEnter(key), key == fyne.KeySpace:
		s.setReading(!s.reading)
	case key == desktop.KeyMenu:
		s.showMenu(s.menuPlace())
	case key == fyne.KeyLeft:
		s.selectIssue(open, s.row)
	case key == fyne.KeyRight:
		s.selectIssue(closed, s.row)
	case !browses:
		s.reader.Text.Scroll(key)
	case moves:
		s.selectIssue(s.column, row)
	}
}

func (s *Screen) showMenu(at fyne.Position) {
	i, chosen := s.current()
	if !chosen {
		return
	}
	var read func()
	if !s.reading {
		read = func() { s.setReading(true) }
	}
	s.Host.Menu(s.issueCommands(i).Menu(read), at)
}

// menuPlace is where the current issue's menu opens when a key calls for it.
func (s *Screen) menuPlace() fyne.Position {
	s.selectIssue(s.column, s.row)
	if list := s.columns[s.column].list; list.Visible() && list.Row(s.row) != nil {
		return worklist.Under(list.Row(s.row))
	}
	return worklist.Under(s.reader.More)
}
