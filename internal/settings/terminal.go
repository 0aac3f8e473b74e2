package settings

import "fmt"

const maxScrollback = 1_000_000

// Terminal is how sessions' terminals look and how much they remember.
type Terminal struct {
	// Scrollback is in lines, and applies to sessions started after it changes.
	Scrollback int `json:"scrollback"`
}

func defaultTerminal() Terminal { return Terminal{Scrollback: 10_000} }

func (t Terminal) check() error {
	if t.Scrollback < 0 || t.Scrollback > maxScrollback {
		return fmt.Errorf("terminal.scrollback is %d; it must be from 0 to %d", t.Scrollback, maxScrollback)
	}
	return nil
}
