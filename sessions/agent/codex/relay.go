package codex

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"time"

	"perch/internal/base/peer"
	"perch/sessions/pty"
)

// relay passes the connections of Codex's terminal on to the server, with the token, until the listener is closed.
// It refuses all others, such as those of a command that the server runs.
func (s *server) relay(listener net.Listener, terminal int) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			if pid, _ := peer.PID(conn); pid == 0 || pty.Descends(pid, terminal) { // with none, the system does not tell
				s.pass(conn)
			}
		}()
	}
}

// pass leaves any failure for the terminal to show.
func (s *server) pass(conn net.Conn) {
	in := bufio.NewReader(conn)
	handshake, err := http.ReadRequest(in)
	if err != nil {
		return
	}
	out, err := net.DialTimeout("tcp", s.address.String(), time.Minute)
	if err != nil {
		return
	}
	defer out.Close()
	handshake.Header.Set("Authorization", s.authorization)
	if handshake.Write(out) != nil {
		return
	}
	go func() {
		defer out.Close()
		_, _ = io.Copy(out, in)
	}()
	_, _ = io.Copy(conn, out)
}
