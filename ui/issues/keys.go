package issues

import (
	"slices"
	"unicode"

	"fyne.io/fyne/v2"

	"perch/internal/forge"
	"perch/internal/plain"
	"perch/ui/kit"
	"perch/ui/popup"
)

// A lettered command has a plain key, which is free here as no terminal has the keyboard.
type lettered struct {
	kit.Command
	letter rune
	hint   string
}

// issueCommands has the usual one first.
func (s *Screen) issueCommands(i forge.Issue) []lettered {
	command := func(letter rune, label, hint string, run func(forge.Issue)) lettered {
		return lettered{kit.Command{Label: label, Detail: i.Title, Run: func() { run(i) }}, letter, hint}
	}
	var list []lettered
	if _, has := s.Source.IssueSession(i); has {
		list = append(list, command('P', "Go to session", "goes to its session", s.play))
	} else if !i.Closed {
		list = append(list, command('P', "Play", "plays", s.play))
	}
	if i.Closed {
		list = append(list, command('U', "Reopen", "reopens", s.reopen))
	} else {
		list = append(list, command('C', "Close…", "closes", s.askToClose))
	}
	return append(list, command('O', "Open on GitHub", "opens on GitHub", func(i forge.Issue) { s.OpenLink(i.URL) }))
}

func (s *Screen) commands() (list []lettered) {
	if i, chosen := s.current(); chosen {
		list = s.issueCommands(i)
	}
	return append(list,
		lettered{kit.Command{Label: "New issue…", Run: s.compose}, 'N', "files"},
		lettered{kit.Command{Label: "Filter the issues by label…", Chords: kit.On(fyne.KeyF), Run: s.chooseLabels}, 'L', "filters"},
		lettered{kit.Command{Label: "Refresh the issues", Run: s.refresh}, 'R', "refreshes"},
	)
}

// Commands implements hub.Screen.
func (s *Screen) Commands() (table kit.Commands) {
	for _, c := range s.commands() {
		table = append(table, c.Command)
	}
	return table
}

func (s *Screen) keyHints() string {
	if _, chosen := s.current(); !chosen {
		return ""
	}
	hints := []string{"Enter reads"}
	if s.reading {
		hints[0] = "Esc goes back"
	}
	for _, c := range s.commands() {
		hints = append(hints, string(c.letter)+" "+c.hint)
	}
	return plain.Join(hints...)
}

// TypedCharacter implements hub.CharacterScreen.
func (s *Screen) TypedCharacter(r rune) {
	commands := s.commands()
	switch i := slices.IndexFunc(commands, func(c lettered) bool { return c.letter == unicode.ToUpper(r) }); {
	case i >= 0:
		commands[i].Run()
	case r == '/':
		s.chooseLabels()
	}
}

// TypedKey implements hub.Screen.
func (s *Screen) TypedKey(key fyne.KeyName) {
	list := s.columns[s.column].list
	// Beside the reader, the arrows go from issue to issue. The other keys scroll its text.
	browses := !s.reading || list.Visible() && (key == fyne.KeyUp || key == fyne.KeyDown)
	switch row, moves := list.Step(s.row, key); {
	case key == fyne.KeyEscape && !s.reading && len(s.filters[s.workspace]) > 0:
		s.filter(nil)
	case s.placard.Visible():
		s.placard.TypedKey(key)
	case key == fyne.KeyEscape:
		s.setReading(false)
	case kit.IsEnter(key), key == fyne.KeySpace:
		s.setReading(!s.reading)
	case key == fyne.KeyLeft:
		s.point(open, s.row)
	case key == fyne.KeyRight:
		s.point(closed, s.row)
	case !browses:
		s.reader.text.Scroll(key)
	case moves:
		s.point(s.column, row)
	}
}

func (s *Screen) showMenu(at fyne.Position) {
	i, chosen := s.current()
	if !chosen {
		return
	}
	menu := []popup.Item{{Label: "Read", Keys: "Enter", Run: func() { s.setReading(true) }}}
	for _, c := range s.issueCommands(i) {
		menu = append(menu, popup.Item{Label: c.Label, Keys: string(c.letter), Run: c.Run})
	}
	s.Host.Menu(menu, at)
}
