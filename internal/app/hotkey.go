package app

import (
	"os"

	"perch/internal/base/plain"
	"perch/internal/feature/settings"
	"perch/internal/service"
)

// HowToBind says how to give a hotkey its keys by hand on this desktop.
func HowToBind(name service.HotkeyName, keys settings.Hotkey) settings.Binding {
	// In full, since the desktop's PATH may lack ~/.local/bin.
	executable, err := os.Executable()
	if err != nil {
		executable = "perch"
	}
	command := plain.ShellWord(executable) + " hotkey " + string(name)
	if home := os.Getenv("PERCH_HOME"); home != "" {
		command = "env PERCH_HOME=" + plain.ShellWord(home) + " " + command
	}
	return keys.HowToBind(os.Getenv("XDG_CURRENT_DESKTOP"), command)
}
