package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
)

// A hotkey is a shortcut that works in every program.
type hotkey struct {
	// name is its key in settings.json.
	name    string
	setting func(settings.Settings) settings.Hotkey
	pressed func()
	fix     string
	// err is why the desktop will not grant it, or nil.
	err *latest.Value[error]
}

func focusHotkey(fault *latest.Value[error], pressed func()) hotkey {
	return hotkey{
		name: "hotkey", setting: func(s settings.Settings) settings.Hotkey { return s.Hotkey }, pressed: pressed, err: fault,
		fix: "Set another \"hotkey\" in settings.json. Or set it to \"\", and bind a key to `perch focus` in your desktop’s settings.",
	}
}

func cardHotkey(fault *latest.Value[error], pressed func()) hotkey {
	return hotkey{
		name: "card_hotkey", setting: func(s settings.Settings) settings.Hotkey { return s.CardHotkey }, pressed: pressed, err: fault,
		fix: "In Settings, choose another quick add hotkey, or empty its field.",
	}
}

// hotkeys keeps them in step with their settings. Of two with the same keys, the first has them.
type hotkeys struct {
	all    []hotkey
	grab   func(settings.Chord, func()) (release func(), err error)
	report func(topic string, cause error, fix string)

	grabbed map[settings.Chord]func() // how to release each
}

func (h *hotkeys) run(ctx context.Context, saved latest.Reader[settings.Settings]) {
	defer h.release()
	var taken []settings.Hotkey
	for s := range saved.Watch(ctx) {
		keys := make([]settings.Hotkey, len(h.all))
		for i, k := range h.all {
			keys[i] = k.setting(s)
		}
		if slices.Equal(keys, taken) {
			continue
		}
		h.release() // all of them, as one may want what another had
		taken = keys
		for i, k := range h.all {
			err := h.take(keys[i], k.pressed)
			if err != nil {
				err = fmt.Errorf("the hotkey %s does not work: %w", keys[i], err)
			}
			h.report(k.name, err, k.fix)
			k.err.Set(err)
		}
	}
}

func (h *hotkeys) take(key settings.Hotkey, pressed func()) error {
	if key == "" {
		return nil
	}
	chord, err := key.Chord()
	if err != nil {
		return err
	}
	if h.grabbed[chord] != nil {
		return errors.New("it is Perch’s other hotkey")
	}
	release, err := h.grab(chord, pressed)
	if err == nil {
		h.grabbed[chord] = release
	}
	return err
}

func (h *hotkeys) release() {
	for _, release := range h.grabbed {
		release()
	}
	h.grabbed = map[settings.Chord]func(){}
}
