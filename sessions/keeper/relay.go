package keeper

import (
	"bufio"
	"io"
	"net"
)

// Relay passes the terminal on over conn, to a NewViewer at its other end, until either side ends.
// Nothing else may be asked of v meanwhile.
func (v *Viewer) Relay(conn net.Conn) {
	if v.link.Conn != nil {
		go func() {
			defer v.Close()
			_, _ = io.Copy(v.link.Conn, conn) // any end of it is a detach
		}()
	}
	_, _ = io.Copy(conn, v.link.in) // the other end sees that it is over
}

// NewViewer returns the Viewer of a terminal that is relayed over conn. It reads conn through in.
func NewViewer(conn net.Conn, in *bufio.Reader) *Viewer {
	v := &Viewer{link: &link{Conn: conn, in: in}, wake: make(chan struct{}, 1), closed: make(chan struct{})}
	v.delivering.Go(v.deliver)
	return v
}
