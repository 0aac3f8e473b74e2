// Package worklist has what the hub's screens of cards, issues and pull requests share, so that
// they look and answer alike. It is for the UI thread only.
package worklist

import (
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/ui/kit"
	"perch/ui/popup"
)

// MenuKey opens the chosen item's menu, as the keyboard's own Menu key does. It is no
// letter, since one that opens a menu on one screen would merge or close on another.
const MenuKey = '.'

// MenuHint spells MenuKey out, as it would be lost among the dots between hints.
const MenuHint = "Press . for more"

// A Keyed command has a plain key, which is free here as no terminal has the keyboard.
type Keyed struct {
	kit.Command
	// Key is as a menu writes it. Hint, if set, follows it in the screen's footer.
	Key, Hint string
}

// Keys is a list of commands, with the usual one first.
type Keys []Keyed

// Start is the command that starts a session or, if there is one, goes to it.
func Start(hasSession bool, run func()) Keyed {
	if hasSession {
		return Keyed{kit.Command{Label: "Go to session", Run: run}, "P", "goes to its session"}
	}
	return Keyed{kit.Command{Label: "Start", Run: run}, "P", "starts"}
}

// With returns the list with one more command.
func (keys Keys) With(key, label, hint string, run func()) Keys {
	return append(slices.Clip(keys), Keyed{kit.Command{Label: label, Run: run}, key, hint})
}

// About has the palette name the item that the commands act on.
func (keys Keys) About(title string) Keys {
	for i := range keys {
		keys[i].Detail = title
	}
	return keys
}

// Press runs the command that has a letter, in either case.
func (keys Keys) Press(letter rune) {
	if i := slices.IndexFunc(keys, func(c Keyed) bool { return strings.EqualFold(c.Key, string(letter)) }); i >= 0 {
		keys[i].Run()
	}
}

// Table is the commands for the palette.
func (keys Keys) Table() (table kit.Commands) {
	for _, c := range keys {
		table = append(table, c.Command)
	}
	return table
}

// Menu begins with a way to read the item, unless read is nil.
func (keys Keys) Menu(read func()) (menu []popup.Item) {
	if read != nil {
		menu = append(menu, popup.Item{Label: "Read", Keys: "Enter", Run: read})
	}
	for _, c := range keys {
		menu = append(menu, popup.Item{Label: c.Label, Keys: c.Key, Run: c.Run})
	}
	return menu
}

// Hints is the line for a screen's footer.
func (keys Keys) Hints(reading bool) string {
	hints := []string{"Enter reads"}
	if reading {
		hints[0] = "Esc goes back"
	}
	for _, c := range keys {
		if c.Hint != "" {
			hints = append(hints, c.Key+" "+c.Hint)
		}
	}
	return plain.Join(hints...)
}
