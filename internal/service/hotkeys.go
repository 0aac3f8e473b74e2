package service

import (
	"context"
	"errors"
	"fmt"
	"iter"
)

// HotkeyName says which of the hotkeys.
type HotkeyName string

// The hotkeys.
const (
	FocusHotkey HotkeyName = "focus"
	CardHotkey  HotkeyName = "card"
)

// Hotkeys passes on to the windows the hotkeys that a desktop has bound to a command.
type Hotkeys struct {
	terminals *Terminals
	presses   chan HotkeyName
}

func newHotkeys(terminals *Terminals) *Hotkeys {
	return &Hotkeys{terminals: terminals, presses: make(chan HotkeyName, 4)}
}

// Press has the windows do what a hotkey does. It does no I/O.
func (h *Hotkeys) Press(_ context.Context, name HotkeyName) error {
	switch {
	case name != FocusHotkey && name != CardHotkey:
		return fmt.Errorf("there is no hotkey %q; there are %s and %s", name, FocusHotkey, CardHotkey)
	case !h.terminals.hasWindows():
		return ErrHeadless
	}
	select {
	case h.presses <- name:
		return nil
	default:
		return errors.New("the windows are not responding")
	}
}

// Presses yields what Press is given, until ctx ends.
func (h *Hotkeys) Presses(ctx context.Context, _ struct{}) iter.Seq[HotkeyName] {
	return func(yield func(HotkeyName) bool) { drain(ctx, h.presses, yield) }
}

// drain yields what arrives on a channel, until ctx ends.
func drain[T any](ctx context.Context, values <-chan T, yield func(T) bool) {
	for {
		select {
		case <-ctx.Done():
			return
		case value := <-values:
			if !yield(value) {
				return
			}
		}
	}
}
