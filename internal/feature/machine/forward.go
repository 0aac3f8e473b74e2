package machine

import (
	"errors"
	"net"
	"net/netip"
	"sync"

	"perch/internal/tool/ssh"
)

const maxForwards = 64

// Forwards has ports on this machine's loopback that lead to another's. They outlast its connections.
type Forwards struct {
	// Dial opens a stream to one of its ports.
	Dial func(port uint16) (net.Conn, error)

	mu        sync.Mutex // guards listeners
	listeners map[uint16]*net.TCPListener
}

// Open returns the address that leads to a port there. With sameNumber, a new one has that number if it is free.
func (f *Forwards) Open(port uint16, sameNumber bool) (address string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	listener := f.listeners[port]
	switch {
	case listener != nil:
		return listener.Addr().String(), nil
	case port == ssh.AppPort:
		return "", errors.New("0 is not a port")
	case len(f.listeners) == maxForwards:
		return "", errors.New("too many of its ports are forwarded already")
	case sameNumber:
		listener, _ = listenOnLoopback(port) // any other will do
	}
	if listener == nil {
		listener, err = listenOnLoopback(0)
	}
	if err != nil {
		return "", err
	}
	if f.listeners == nil {
		f.listeners = map[uint16]*net.TCPListener{}
	}
	f.listeners[port] = listener
	go f.serve(listener, port)
	return listener.Addr().String(), nil
}

func listenOnLoopback(port uint16) (*net.TCPListener, error) {
	return net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port)))
}

func (f *Forwards) serve(listener net.Listener, port uint16) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			if far, err := f.Dial(port); err == nil {
				ssh.Join(near, far)
			}
		}()
	}
}

// Close stops listening.
func (f *Forwards) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, listener := range f.listeners {
		_ = listener.Close() // it has nothing to save
	}
	f.listeners = nil
}
