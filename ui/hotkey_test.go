package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"perch/internal/latest"
	"perch/internal/settings"
)

func TestTheHotkeyFollowsItsSettingAndReportsATakenOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log []string
		h := hotkey{
			grab: func(c settings.Chord, _ func()) (func(), error) {
				if c.Character == 'T' {
					return nil, errors.New("taken")
				}
				log = append(log, "grab")
				return func() { log = append(log, "release") }, nil
			},
			report: func(_ string, cause error, _ string) { log = append(log, fmt.Sprint(cause)) },
		}
		var saved latest.Value[settings.Settings]
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go h.run(ctx, &saved)
		for _, key := range []settings.Hotkey{"Alt+P", "Alt+P", "Alt+T", ""} {
			saved.Set(settings.Settings{Hotkey: key})
			synctest.Wait()
		}
		if want := []string{"grab", "<nil>", "release", "the hotkey Alt+T does not work: taken", "<nil>"}; !slices.Equal(log, want) {
			t.Errorf("got %q, want %q", log, want)
		}
	})
}
