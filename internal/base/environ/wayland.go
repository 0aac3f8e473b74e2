package environ

import "os"

// OnWayland reports whether this process is in a Wayland session, where its windows go through XWayland.
func OnWayland() bool {
	return os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("XDG_SESSION_TYPE") == "wayland"
}
