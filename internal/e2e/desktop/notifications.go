//go:build e2e

package desktop

import (
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/xproto"

	"perch/internal/e2e/await"
)

const notificationDaemon = "org.freedesktop.Notifications"

// Notice is a request to show a notification, as it crossed the bus.
type Notice struct {
	Title, Body string
	Replaces    bool
	Quiet       bool // of low urgency
	Lasting     bool // never expires
}

type noticeLog struct {
	mu      sync.Mutex // guards notices
	notices []Notice
}

// recordNotices listens on the bus itself, so it also hears what a frozen daemon does not.
func (d *Desktop) recordNotices() *noticeLog {
	d.t.Helper()
	log := &noticeLog{}
	monitor := d.connect()
	rules := []string{"type=method_call,member=Notify,interface=" + notificationDaemon}
	await.Must(d.t, monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
	messages := make(chan *dbus.Message, 256) // the library drops what does not fit
	monitor.Eavesdrop(messages)
	go func() {
		for message := range messages {
			log.add(message)
		}
	}()
	return log
}

func (l *noticeLog) add(message *dbus.Message) {
	var (
		n         Notice
		app, icon string
		replaces  uint32
		actions   []string
		hints     map[string]dbus.Variant
		timeout   int32
	)
	if dbus.Store(message.Body, &app, &replaces, &icon, &n.Title, &n.Body, &actions, &hints, &timeout) != nil {
		return // the bus's own greeting to a monitor
	}
	n.Replaces, n.Lasting, n.Quiet = replaces != 0, timeout == 0, hints["urgency"].Value() == byte(0)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.notices = append(l.notices, n)
}

// Notices returns every notification asked for so far, oldest first.
func (d *Desktop) Notices() []Notice {
	d.notices.mu.Lock()
	defer d.notices.mu.Unlock()
	return slices.Clone(d.notices.notices)
}

// ForgetNotices starts the record afresh.
func (d *Desktop) ForgetNotices() {
	d.notices.mu.Lock()
	defer d.notices.mu.Unlock()
	d.notices.notices = nil
}

// AwaitNotice waits for a notification whose title or body holds text.
func (d *Desktop) AwaitNotice(text string) Notice {
	d.t.Helper()
	matches := func(n Notice) bool { return strings.Contains(n.Title+"\n"+n.Body, text) }
	notices := await.Value(d.t, "a notification about "+text, func() ([]Notice, bool) {
		notices := d.Notices()
		return notices, slices.ContainsFunc(notices, matches)
	})
	return notices[slices.IndexFunc(notices, matches)]
}

// AwaitDisplayed waits until exactly count notifications are on the screen.
func (d *Desktop) AwaitDisplayed(count int) {
	d.t.Helper()
	dunst := d.bus.Object(notificationDaemon, "/org/freedesktop/Notifications")
	await.Value(d.t, "the number of notifications on screen to change", func() (shown uint32, ok bool) {
		await.Must(d.t, dunst.StoreProperty("org.dunstproject.cmd0.displayedLength", &shown))
		return shown, int(shown) == count
	})
}

// ClickNotification waits for a single notification, and clicks it.
func (d *Desktop) ClickNotification() {
	d.t.Helper()
	d.AwaitDisplayed(1)
	popup := await.Value(d.t, "the notification's window", func() (Window, bool) {
		// It bypasses the window manager, so it is not among Windows.
		tree, err := xproto.QueryTree(d.x, d.root).Reply()
		await.Must(d.t, err)
		for _, id := range tree.Children {
			if w := (Window{d, id}); w.Title() == "Dunst" && w.Visible() {
				return w, true
			}
		}
		return Window{d: d}, false
	})
	d.Click(Centre(popup.Bounds()))
}

// StartNotifications starts a notification daemon, after killing any that runs.
func (d *Desktop) StartNotifications() {
	d.t.Helper()
	owned := d.owned(notificationDaemon)
	if d.dunst != nil {
		d.dunst.stop()
		await.Until(d.t, "the old daemon to leave the bus", func() bool { return !owned() })
	}
	d.dunst = d.start("dunst")
	d.dunst.await(owned)
}

// FreezeNotifications stops the daemon in its tracks until thaw is called.
func (d *Desktop) FreezeNotifications() (thaw func()) {
	dunst := d.dunst
	dunst.signal(syscall.SIGSTOP)
	return func() { dunst.signal(syscall.SIGCONT) }
}
