package settings

import (
	"fmt"

	"perch/persist"
)

// maxScrollback keeps a search of all of it quick.
const maxScrollback = 100_000

// The bounds of Terminal.FontSize.
const (
	MinFontSize = 6
	MaxFontSize = 48
)

// Terminal is how sessions' terminals look and how much they remember.
type Terminal struct {
	// Font names an installed family. The bundled font stands in when it is empty or missing.
	Font string `json:"font"`
	// FontSize is in pixels at a scale of one.
	FontSize float64 `json:"font_size"`
	// Scrollback is in lines, and applies to sessions started after it changes.
	Scrollback int `json:"scrollback"`
	// OwnWindows opens each session in a window of its own, and not in the hub.
	OwnWindows bool `json:"own_windows"`
	// OptionAsMeta makes a Mac's Option key send Alt chords, and not the characters that many layouts put there.
	OptionAsMeta bool `json:"option_as_meta,omitempty"`
}

func defaultTerminal() Terminal { return Terminal{FontSize: 13, Scrollback: 10_000} }

func (t Terminal) check() error {
	if t.FontSize < MinFontSize || t.FontSize > MaxFontSize {
		return persist.At(fmt.Errorf("terminal.font_size is %g; it must be from %d to %d", t.FontSize, MinFontSize, MaxFontSize), "font_size")
	}
	if t.Scrollback < 0 || t.Scrollback > maxScrollback {
		return persist.At(fmt.Errorf("terminal.scrollback is %d; it must be from 0 to %d", t.Scrollback, maxScrollback), "scrollback")
	}
	return nil
}
