package tray

import (
	"runtime"
	"time"

	"fyne.io/systray"

	"perch/internal/base/latest"
)

// repeatDelay outlasts a busy shell's loading of an icon.
const repeatDelay = time.Second

// repeatedIcon sets the last of a run of icons twice. GNOME's extension drops
// one that arrives while it loads another, and would show the wrong colour for good.
type repeatedIcon struct {
	file  []byte
	timer *time.Timer
	// due is when the timer last fired, and repeated the time that has been acted on.
	due      latest.Value[time.Time]
	repeated time.Time
}

func (i *repeatedIcon) set(file []byte) {
	systray.SetIcon(file)
	i.file = file
	switch {
	case runtime.GOOS != "linux":
	case i.timer == nil:
		i.timer = time.AfterFunc(repeatDelay, func() { i.due.Set(time.Now()) })
	default:
		i.timer.Reset(repeatDelay)
	}
}

func (i *repeatedIcon) repeatIfDue() {
	if due := i.due.Get(); !due.Equal(i.repeated) {
		i.repeated = due
		systray.SetIcon(i.file)
	}
}
