package service

import (
	"errors"

	"perch/internal/base/confine"
)

// StartsAtLogin reports whether the system starts Perch when the user logs in.
func (a *Actions) StartsAtLogin() bool { return a.config.Autostart.Enabled() }

// SetStartAtLogin adds Perch to the system's login items, or removes it.
func (a *Actions) SetStartAtLogin(on bool) error {
	if confine.Active() {
		return errors.New("the demo adds nothing to your login items")
	}
	return a.config.Autostart.Set(on)
}
