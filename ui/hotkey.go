package ui

import (
	"context"
	"fmt"

	"perch/internal/latest"
	"perch/internal/settings"
)

const hotkeyFix = "Set another \"hotkey\" in settings.json. Or set it to \"\", and bind a key to `perch focus` in your desktop’s settings."

// hotkey keeps the global shortcut in step with its setting.
type hotkey struct {
	grab    func(settings.Chord, func()) (release func(), err error)
	pressed func()
	report  func(topic string, cause error, fix string)
}

func (h hotkey) run(ctx context.Context, saved latest.Reader[settings.Settings]) {
	var held settings.Hotkey
	release := func() {}
	for s := range saved.Watch(ctx) {
		if s.Hotkey != held {
			release()
			held, release = s.Hotkey, h.take(s.Hotkey)
		}
	}
	release()
}

func (h hotkey) take(key settings.Hotkey) (release func()) {
	chord, err := key.Chord()
	if err == nil {
		release, err = h.grab(chord, h.pressed)
	}
	var problem error
	if err != nil {
		if release = func() {}; key != "" {
			problem = fmt.Errorf("the hotkey %s does not work: %w", key, err)
		}
	}
	h.report("hotkey", problem, hotkeyFix)
	return release
}
