package ssh

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/hashicorp/yamux"
)

// Any byte is a sign of life, so a slow link that is full does not pass for a dead one. The relay gives up
// first: keys that were stuck on the way are then dropped, and not typed long after the user was told of the loss.
const (
	pingEvery    = 3 * time.Second
	relaySilence = 9 * time.Second
	linkSilence  = 13 * time.Second
)

// ErrSilent says that the other end has stopped answering, though the connection is still open.
var ErrSilent = errors.New("it has stopped answering")

func muxConfig() *yamux.Config {
	config := yamux.DefaultConfig()
	config.EnableKeepAlive, config.LogOutput = false, io.Discard
	config.ConnectionWriteTimeout, config.StreamCloseTimeout = time.Minute, time.Minute
	return config
}

// watched is a connection that calls silent once nothing has come for a while, and takes nothing in after that.
type watched struct {
	io.ReadWriteCloser
	limit time.Duration
	timer *time.Timer
}

func watch(conn io.ReadWriteCloser, limit time.Duration, silent func()) watched {
	return watched{conn, limit, time.AfterFunc(limit, silent)}
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.ReadWriteCloser.Read(p)
	if !w.timer.Stop() {
		return 0, ErrSilent
	}
	if err == nil {
		w.timer.Reset(w.limit)
	}
	return n, err
}

// Link opens streams to a Relay, each with flow control of its own. It accepts none.
type Link struct{ mux *yamux.Session }

// NewLink takes conn over. The returned context ends when ctx does or the link is lost, and conn is then closed.
func NewLink(ctx context.Context, conn io.ReadWriteCloser) (context.Context, *Link) {
	ctx, lose := context.WithCancelCause(ctx)
	mux, _ := yamux.Client(watch(conn, linkSilence, func() { lose(ErrSilent) }), muxConfig()) // the configuration is valid
	context.AfterFunc(ctx, func() { _ = mux.Close() })
	_ = mux.GoAway() // if this cannot be sent, the link is lost anyway
	go func() {
		ticker := time.NewTicker(pingEvery)
		defer ticker.Stop()
		for {
			select {
			case <-mux.CloseChan():
				lose(io.EOF)
				return
			case <-ticker.C:
				go mux.Ping() //nolint:errcheck // the silence is what counts
			}
		}
	}()
	return ctx, &Link{mux}
}

// Lost reports whether the link has ended.
func (l *Link) Lost() bool { return l.mux.IsClosed() }

// AppPort stands for the socket of the Perch at the other end.
const AppPort = 0

// Dial opens a stream to a TCP port on the other end's loopback, or to its AppPort. If nothing listens there, the stream just ends.
func (l *Link) Dial(port uint16) (net.Conn, error) {
	opened, err := l.mux.OpenStream()
	if err == nil {
		err = binary.Write(opened, binary.BigEndian, port)
	}
	if err != nil {
		return nil, fmt.Errorf("the link is lost: %w", err)
	}
	return stream{opened}, nil
}

// stream closes at once and both ways, as a socket does. Yamux's own waits for the other end.
type stream struct{ *yamux.Stream }

func (s stream) Close() error {
	err := s.SetDeadline(time.Now())
	go s.Stream.Close()
	return err
}

// Relay is the other end of a Link. It joins each stream to what dial gives for its port, until the link is lost or ctx ends.
func Relay(ctx context.Context, conn io.ReadWriteCloser, dial func(port uint16) (net.Conn, error)) {
	ctx, lose := context.WithCancel(ctx)
	defer lose()
	mux, _ := yamux.Server(watch(conn, relaySilence, lose), muxConfig()) // the configuration is valid
	for {
		accepted, err := mux.AcceptStreamWithContext(ctx)
		if err != nil {
			go mux.Close() // it waits for a read, which nothing interrupts on standard input
			return
		}
		go relayStream(stream{accepted}, dial)
	}
}

func relayStream(s stream, dial func(port uint16) (net.Conn, error)) {
	defer s.Close()
	var port uint16
	if binary.Read(s, binary.BigEndian, &port) != nil {
		return
	}
	if target, err := dial(port); err == nil {
		Join(s, target)
	}
}

// Join copies each connection to the other until one ends, and closes both.
func Join(a, b net.Conn) {
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // closing tells both ends
		_ = errors.Join(a.Close(), b.Close())
	}
	go pass(a, b)
	pass(b, a)
}
