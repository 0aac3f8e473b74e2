package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/tool/portal"
	"perch/ui/preferences"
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

func TestOnWaylandOnlyARefusalIsAProblem(t *testing.T) {
	for _, c := range []struct {
		name string
		// failures are what the portal answers, before it grants the keys.
		failures          []error
		settings, problem string
	}{
		{"granted", nil, "Registered with the desktop: ALT+p.", ""},
		{"restarted", []error{portal.ErrRestarted}, "Registered with the desktop: ALT+p.", ""},
		{"absent", []error{portal.ErrAbsent}, " hotkey focus", ""},
		{"declined", []error{portal.ErrDeclined}, "declined in the desktop’s dialog", " hotkey focus"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var fault latest.Value[error]
			var problem string
			h := hotkeys{
				all:  []hotkey{focusHotkey(&fault, func() {})},
				grab: func(settings.Chord, func()) (func(), error) { return nil, errors.New("taken") },
				bind: func(ctx context.Context, list []portal.Shortcut, bound func(portal.Keys)) error {
					if failures := c.failures; len(failures) > 0 {
						c.failures = failures[1:]
						return failures[0]
					}
					bound(portal.Keys{list[0].ID: list[0].Trigger})
					<-ctx.Done()
					return ctx.Err()
				},
				report: func(_ string, _ error, fix string) { problem = fix },
			}
			var saved latest.Value[settings.Settings]
			saved.Set(settings.Settings{Hotkey: "Alt+P"})
			go h.run(t.Context(), &saved)
			time.Sleep(time.Minute)
			synctest.Wait()

			_, isAdvice := errors.AsType[preferences.Advice](fault.Get())
			if !strings.HasSuffix(fault.Get().Error(), c.settings) || isAdvice != (c.problem == "") {
				t.Errorf("%s: Settings says %#v", c.name, fault.Get())
			}
			if !strings.HasSuffix(problem, c.problem) || (problem == "") != (c.problem == "") {
				t.Errorf("%s: the problem's fix is %q", c.name, problem)
			}
		})
	}
}
