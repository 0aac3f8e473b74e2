package ui

import (
	"context"
	"errors"
	"fmt"
	"time"

	"perch/internal/app"
	"perch/internal/tool/portal"
	"perch/ui/preferences"
)

// portalRestartDelay keeps a portal that crashes at once from being started without a pause.
const portalRestartDelay = 2 * time.Second

// offer registers the hotkeys with a Wayland desktop, and keeps them there until ctx ends.
func (h *hotkeys) offer(ctx context.Context, list []wantedHotkey) {
	shortcuts := make([]portal.Shortcut, len(list))
	for i, w := range list {
		// A desktop ignores the trigger of an ID that it knows, so other keys need another ID.
		id := string(w.name) + "-" + w.chord.Trigger()
		shortcuts[i] = portal.Shortcut{ID: id, Description: w.description, Trigger: w.chord.Trigger(), Pressed: w.pressed}
	}
	for {
		err := h.bind(ctx, shortcuts, func(keys portal.Keys) {
			for i, w := range list {
				h.advise(w, preferences.Advice{Text: registered(keys[shortcuts[i].ID])})
			}
		})
		if ctx.Err() != nil {
			return
		}
		for _, w := range list {
			h.tellUnregistered(w, err)
		}
		if !errors.Is(err, portal.ErrRestarted) {
			return
		}
		select {
		case <-time.After(portalRestartDelay):
		case <-ctx.Done():
			return
		}
	}
}

func registered(keys string) string {
	if keys == "" {
		return "The desktop has given it no keys. Choose them in its shortcut settings."
	}
	return "Registered with the desktop: " + keys + "."
}

// tellUnregistered makes no problem of a desktop without the portal: nothing would ever clear it.
func (h *hotkeys) tellUnregistered(w wantedHotkey, cause error) {
	byHand := app.HowToBind(w.name, w.keys)
	if errors.Is(cause, portal.ErrAbsent) {
		h.advise(w, preferences.Advice{Text: "On this desktop it works only in X11 windows until you bind it. " + byHand.Where, Command: byHand.Line})
		return
	}
	err := fmt.Errorf("the hotkey %s works only in X11 windows: %w", w.keys, cause)
	h.report(w.topic, err, "Empty its field in Settings, or fill it in anew to be asked again. "+byHand.String())
	w.err.Set(err)
}

// advise has Settings say something of a hotkey that is no fault.
func (h *hotkeys) advise(w wantedHotkey, advice preferences.Advice) {
	h.report(w.topic, nil, "")
	w.err.Set(advice)
}
