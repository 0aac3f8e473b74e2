package notify

import "context"

// dbusBackend talks to the freedesktop notification daemon. It connects on first
// use, and again after the daemon or the bus has gone away.
type dbusBackend struct {
	open   context.Context // ended by Close, and the connection with it
	close  context.CancelFunc
	clicks chan Click
	daemon *daemon
}

// NewBackend returns the session's notification daemon. It connects to nothing yet.
func NewBackend() Backend {
	open, cancel := context.WithCancel(context.Background())
	return &dbusBackend{open: open, close: cancel, clicks: make(chan Click)}
}

func (d *dbusBackend) Show(note Notification) error {
	if !d.connected() {
		daemon, err := dialDaemon(d.open, d.clicks)
		if err != nil {
			return err
		}
		d.daemon = daemon
	}
	return d.daemon.show(note)
}

func (d *dbusBackend) Withdraw(id string) error {
	if !d.connected() {
		return nil // its notifications went with it
	}
	return d.daemon.withdraw(id)
}

func (d *dbusBackend) Clicks() <-chan Click { return d.clicks }
func (d *dbusBackend) Close()               { d.close() }

func (d *dbusBackend) connected() bool {
	return d.daemon != nil && d.daemon.conn.Connected()
}
