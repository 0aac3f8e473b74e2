package native

import (
	"strconv"
	"strings"
)

// scaleIn finds the desktop's scale in the X server's resources, where GTK and Qt look for it.
func scaleIn(resources string) (scale float32, found bool) {
	const dpiAtOne, least, most = 96, 48, 960
	for line := range strings.Lines(resources) {
		name, value, _ := strings.Cut(line, ":")
		dpi, err := strconv.ParseFloat(strings.TrimSpace(value), 32)
		if strings.TrimSpace(name) == "Xft.dpi" && err == nil && least <= dpi && dpi <= most {
			return float32(dpi / dpiAtOne), true
		}
	}
	return 1, false
}
