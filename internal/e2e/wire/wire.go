//go:build e2e

// Package wire is a network between two ports on loopback, which a test can delay, cut or silence.
package wire

import (
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"perch/internal/base/latest"
)

// Wire passes connections on to a target.
type Wire struct {
	// Bytes counts what has passed either way, and Connections those that were let through.
	Bytes, Connections atomic.Int64

	listener  net.Listener
	target    string
	roundTrip atomic.Int64
	silent    latest.Value[bool]

	mu    sync.Mutex // guards the fields below
	down  bool
	conns []net.Conn
}

// Start listens on a free port.
func Start(target string) (*Wire, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	w := &Wire{listener: listener, target: target}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			w.connect(conn)
		}
	}()
	return w, nil
}

// Port is where it listens.
func (w *Wire) Port() int { return w.listener.Addr().(*net.TCPAddr).Port }

func (w *Wire) connect(near net.Conn) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down {
		near.Close()
		return
	}
	far, err := net.Dial("tcp", w.target)
	if err != nil {
		near.Close()
		return
	}
	w.Connections.Add(1)
	w.conns = append(w.conns, near, far)
	go w.pass(near, far)
	go w.pass(far, near)
}

func (w *Wire) pass(from, to net.Conn) {
	type packet struct {
		data []byte
		due  time.Time
	}
	onTheWay := make(chan packet, 1024)
	go func() {
		defer close(onTheWay)
		for buffer := make([]byte, 64<<10); ; {
			n, err := from.Read(buffer)
			onTheWay <- packet{slices.Clone(buffer[:n]), time.Now().Add(time.Duration(w.roundTrip.Load() / 2))}
			if err != nil {
				return
			}
		}
	}()
	defer to.Close()
	for p := range onTheWay {
		time.Sleep(time.Until(p.due))
		for silent, changed := w.silent.Next(); silent; silent, changed = w.silent.Next() {
			<-changed
		}
		w.Bytes.Add(int64(len(p.data)))
		_, _ = to.Write(p.data) // the reader of that end sees it close
	}
}

// Delay sets the time of a round trip.
func (w *Wire) Delay(roundTrip time.Duration) { w.roundTrip.Store(int64(roundTrip)) }

// Silence holds all back and closes nothing. After Mend it arrives late, as TCP would send it again.
func (w *Wire) Silence() { w.silent.Set(true) }

// Cut closes every connection, and each new one until Mend.
func (w *Wire) Cut() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, conn := range w.conns {
		conn.Close()
	}
	w.down, w.conns = true, nil
}

// Mend undoes Cut and Silence.
func (w *Wire) Mend() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.down = false
	w.silent.Set(false)
}

// Close ends it for good.
func (w *Wire) Close() {
	w.listener.Close()
	w.Cut()
	w.silent.Set(false)
}
