package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
)

func TestTheHotkeysFollowTheirSettingsAndReportATakenOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var faults [2]latest.Value[error]
		var pressed string
		grabbed, reported := map[rune]func(){}, map[string]error{}
		h := hotkeys{
			all: []hotkey{focusHotkey(&faults[0], func() { pressed += "=focus " }), cardHotkey(&faults[1], func() { pressed += "=card " })},
			grab: func(c settings.Chord, press func()) (func(), error) {
				if c.Character == 'T' || grabbed[c.Character] != nil {
					return nil, errors.New("taken")
				}
				grabbed[c.Character] = press
				return func() { delete(grabbed, c.Character) }, nil
			},
			report: func(topic string, cause error, _ string) { reported[topic] = cause },
		}
		var saved latest.Value[settings.Settings]
		ctx, stop := context.WithCancel(t.Context())
		go h.run(ctx, &saved)
		for _, step := range []struct {
			focus, card settings.Hotkey
			want        string
		}{
			{"Alt+P", "Alt+I", "I=card P=focus <nil>, <nil>"},
			{"Alt+I", "Alt+P", "I=focus P=card <nil>, <nil>"},
			{"Alt+I", "alt+i", "I=focus <nil>, the hotkey alt+i does not work: it is Perch’s other hotkey"},
			{"Alt+T", "Alt+I", "I=card the hotkey Alt+T does not work: taken, <nil>"},
			{"Alt+P", "", "P=focus <nil>, <nil>"},
		} {
			saved.Set(settings.Settings{Hotkey: step.focus, CardHotkey: step.card})
			synctest.Wait()
			pressed = ""
			for _, key := range slices.Sorted(maps.Keys(grabbed)) {
				pressed += string(key)
				grabbed[key]()
			}
			if got := fmt.Sprintf("%s%v, %v", pressed, faults[0].Get(), reported["card_hotkey"]); got != step.want {
				t.Errorf("got %q, want %q", got, step.want)
			}
		}
		stop()
		synctest.Wait()
		if len(grabbed) > 0 {
			t.Error("a hotkey outlasts the app")
		}
	})
}
