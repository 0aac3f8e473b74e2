package keeper

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"strconv"
	"sync"
	"time"
)

// listener is a keeper's socket and the other files that it has in the run folder. People and
// cleaners of /tmp delete those, so it can make them again.
type listener struct {
	address Address
	files   map[string][]byte // the agent's
	// restricted says that the session's processes may make only the calls that an agent may.
	restricted bool

	mu     sync.Mutex // guards the fields below
	socket *net.UnixListener
	unmark func()
	closed bool
}

// ensure makes what is missing.
func (l *listener) ensure() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	missing := func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	}
	if l.closed {
		return nil
	}
	home := l.address.Home
	if missing(home.Run) || missing(l.address.socket()) {
		if err := home.Make(); err != nil {
			return err
		}
	}
	// The guard comes before the socket that it guards.
	if l.restricted && (l.unmark == nil || missing(agentLock(home, os.Getpid()))) {
		if l.unmark != nil {
			l.unmark()
		}
		var err error
		l.unmark, err = markAsAgents(home)
		if err != nil {
			return err
		}
	}
	for path, content := range l.files {
		if missing(path) {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				return errors.Join(err, remove(path))
			}
		}
	}
	if !missing(l.address.socket()) {
		return nil
	}
	socket, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: l.address.socket()})
	if err != nil {
		return err
	}
	if l.socket != nil {
		l.socket.SetUnlinkOnClose(false) // the path is the new one's
		_ = l.socket.Close()
	}
	l.socket = socket
	return nil
}

// accept returns net.ErrClosed only after close.
func (l *listener) accept() (net.Conn, error) {
	for {
		l.mu.Lock()
		socket, closed := l.socket, l.closed
		l.mu.Unlock()
		conn, err := socket.Accept()
		if closed || !errors.Is(err, net.ErrClosed) {
			return conn, err
		}
	}
}

// close stops listening. The guard stays until release.
func (l *listener) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	if l.socket != nil {
		_ = l.socket.Close()
	}
}

func (l *listener) release() {
	l.close()
	if l.unmark != nil {
		l.unmark()
	}
}

// dial connects to the keeper, and first asks it to listen again if its socket is gone.
// Asking costs a keeper nothing at rest, where a watch would use up one of the user's few.
func (a Address) dial(ctx context.Context) (net.Conn, error) {
	const listensWithin, retryEvery = 2 * time.Second, 10 * time.Millisecond
	for start, asked := time.Now(), false; ; time.Sleep(retryEvery) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", a.socket())
		if !errors.Is(err, fs.ErrNotExist) || time.Since(start) > listensWithin || !a.Alive() {
			return conn, err
		}
		if !asked {
			pid := a.lockHolder()
			asked = true
			if pid == 0 {
				return nil, err
			}
			askToListen(pid)
		}
	}
}

// lockHolder returns the process id that a keeper has written in its lock, or zero. Older ones write none.
func (a Address) lockHolder() int {
	content, _ := os.ReadFile(a.lock())
	pid, _ := strconv.Atoi(string(content))
	return max(pid, 0)
}
