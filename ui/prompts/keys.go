package prompts

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/present"
)

// A keyed command has a plain key, which is free here as no terminal has the keyboard.
type keyed struct {
	key         fyne.KeyName
	label, hint string
	run         func()
}

type keyedCommands []keyed

func (list keyedCommands) table() (table kit.Commands) {
	for _, c := range list {
		table = append(table, kit.Command{Label: c.label, Run: c.run})
	}
	return table
}

// onCurrent returns a function that acts on the prompt which is current when it is called.
func (s *Screen) onCurrent(do func(present.PromptRow)) func() {
	return func() {
		if i := s.index(); i >= 0 {
			shown, _ := s.rowOf(i)
			do(shown)
		}
	}
}

// rowCommands are those that the current prompt has besides starting.
func (s *Screen) rowCommands() (list keyedCommands) {
	if s.index() < 0 {
		return nil
	}
	do := s.shared.Commands
	shown, _ := s.rowOf(s.index())
	add := func(key fyne.KeyName, label, hint string, run func(present.PromptRow)) {
		list = append(list, keyed{key, label, hint, s.onCurrent(run)})
	}
	add(fyne.KeyE, "Edit…", "edits", func(p present.PromptRow) { s.shared.edit(p.Prompt.Prompt) })
	if pause := func(p present.PromptRow) { do.PausePrompt(p.ID, !p.Paused) }; shown.Scheduled() && shown.Paused {
		add(fyne.KeyP, "Resume", "resumes", pause)
	} else if shown.Scheduled() {
		add(fyne.KeyP, "Pause", "pauses", pause)
	}
	if shown.Session != "" {
		add(fyne.KeyO, "Open the last run", "opens its run", func(p present.PromptRow) { do.Open(p.Session) })
	}
	add(fyne.KeyDelete, "Remove…", "removes", func(p present.PromptRow) { do.RemovePrompt(p.Prompt.Prompt) })
	return list
}

// Commands returns the palette's commands for the current prompt.
func (s *Screen) Commands() kit.Commands {
	table := s.rowCommands().table()
	for i := range table {
		table[i].Detail = s.list[s.index()].Name
	}
	return table
}

func (s *Screen) keyHints() string {
	if len(s.list) == 0 {
		return ""
	}
	hints := []string{"Enter starts", "Space shows more", "N adds"}
	for _, c := range s.rowCommands() {
		hints = append(hints, string(c.key)+" "+c.hint)
	}
	return strings.Join(hints, " · ")
}

// TypedKey takes the keys while the screen shows.
func (s *Screen) TypedKey(key fyne.KeyName) {
	commands := s.rowCommands()
	switch i := slices.IndexFunc(commands, func(c keyed) bool { return c.key == key }); {
	case i >= 0:
		commands[i].run()
	case key == fyne.KeyN, kit.IsEnter(key) && len(s.list) == 0:
		s.compose()
	case kit.IsEnter(key):
		s.onCurrent(s.start)()
	case key == fyne.KeySpace, key == fyne.KeyEscape && s.unfolded:
		s.onCurrent(s.toggle)()
	case key == fyne.KeyUp:
		s.choose(s.index() - 1)
	case key == fyne.KeyDown:
		s.choose(s.index() + 1)
	case key == fyne.KeyHome:
		s.choose(0)
	case key == fyne.KeyEnd:
		s.choose(len(s.list))
	}
}
