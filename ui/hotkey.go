package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/internal/tool/portal"
)

// A hotkey is a shortcut that works in every program.
type hotkey struct {
	name service.HotkeyName
	// topic is its key in settings.json.
	topic       string
	description string
	setting     func(settings.Settings) settings.Hotkey
	pressed     func()
	fix         string
	// err is why the desktop will not grant it, a preferences.Advice, or nil.
	err *latest.Value[error]
}

func focusHotkey(fault *latest.Value[error], pressed func()) hotkey {
	return hotkey{
		name: service.FocusHotkey, topic: "hotkey", description: "Go to the session that has waited longest",
		setting: func(s settings.Settings) settings.Hotkey { return s.Hotkey }, pressed: pressed, err: fault,
		fix: "Set another \"hotkey\" in settings.json. Or set it to \"\", and bind a key to `perch hotkey focus` in your desktop’s settings.",
	}
}

func cardHotkey(fault *latest.Value[error], pressed func()) hotkey {
	return hotkey{
		name: service.CardHotkey, topic: "card_hotkey", description: "Quick add a card",
		setting: func(s settings.Settings) settings.Hotkey { return s.CardHotkey }, pressed: pressed, err: fault,
		fix: "In Settings, choose another quick add hotkey, or empty its field.",
	}
}

// hotkeys keeps them in step with their settings. Of two with the same keys, the first has them.
type hotkeys struct {
	all  []hotkey
	grab func(settings.Chord, func()) (release func(), err error)
	// bind is set on Wayland, where a grab hears only what is typed in X11 windows.
	bind   func(context.Context, []portal.Shortcut, func(portal.Keys)) error
	report func(topic string, cause error, fix string)
}

// wantedHotkey is a hotkey with the keys that its setting asks for.
type wantedHotkey struct {
	hotkey
	keys  settings.Hotkey
	chord settings.Chord
}

func (h *hotkeys) run(ctx context.Context, saved latest.Reader[settings.Settings]) {
	var taken []settings.Hotkey
	release := func() {}
	for s := range saved.Watch(ctx) {
		keys := make([]settings.Hotkey, len(h.all))
		for i, k := range h.all {
			keys[i] = k.setting(s)
		}
		if !slices.Equal(keys, taken) {
			release() // all of them, as one may want what another had
			taken, release = keys, h.take(ctx, h.wanted(keys))
		}
	}
	release()
}

// wanted returns the hotkeys that are on and have keys of their own. It reports on the others.
func (h *hotkeys) wanted(keys []settings.Hotkey) (list []wantedHotkey) {
	for i, k := range h.all {
		chord, err := keys[i].Chord()
		w := wantedHotkey{k, keys[i], chord}
		switch {
		case w.keys == "":
			h.tell(w, nil)
		case err != nil:
			h.tell(w, err)
		case slices.ContainsFunc(list, func(other wantedHotkey) bool { return other.chord == chord }):
			h.tell(w, errors.New("it is Perch’s other hotkey"))
		default:
			list = append(list, w)
		}
	}
	return list
}

func (h *hotkeys) take(ctx context.Context, list []wantedHotkey) (release func()) {
	ctx, stop := context.WithCancel(ctx)
	var grabs []func()
	for _, w := range list {
		ungrab, err := h.grab(w.chord, w.pressed)
		if err == nil {
			grabs = append(grabs, ungrab)
		}
		h.tell(w, err)
	}
	var offered sync.WaitGroup
	if h.bind != nil && len(list) > 0 {
		offered.Go(func() { h.offer(ctx, list) })
	}
	return func() {
		stop()
		offered.Wait()
		for _, ungrab := range grabs {
			ungrab()
		}
	}
}

// tell says why a hotkey does not work, or with nil, that nothing is wrong.
func (h *hotkeys) tell(w wantedHotkey, err error) {
	if err != nil {
		err = fmt.Errorf("the hotkey %s does not work: %w", w.keys, err)
	}
	h.report(w.topic, err, w.fix)
	w.err.Set(err)
}

// servePresses acts on `perch hotkey`, until ctx ends.
func (h *hotkeys) servePresses(ctx context.Context, machine *api.Client) {
	for name := range api.HotkeyPresses.Watch(ctx, machine, struct{}{}) {
		for _, k := range h.all {
			if k.name == name {
				k.pressed()
			}
		}
	}
}
