package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/pty"
)

// server is a private app server. It is a child of the keeper, which ends and reaps it with the rest of the session.
type server struct {
	process *os.Process
	// socket is where the server really listens. The path that it was given is a link to that.
	socket string
}

// startServer returns once the server has taken a connection.
func startServer(ctx context.Context, start agent.Start) (*server, *client, error) {
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	settings := parse(start.Args[1:]).Only("--config", "--enable", "--disable", "--strict-config").Words()
	cmd := exec.Command(start.Args[0], append([]string{"app-server", "--listen", "unix://" + start.Socket}, settings...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = start.Dir, start.Env, theirs
	pty.Detach(cmd)
	err = cmd.Start()
	_ = theirs.Close()
	if err != nil {
		return nil, nil, errors.Join(err, output.Close())
	}
	ended := make(chan string, 1)
	go func() {
		defer output.Close()
		const kept = 4 << 10
		said, _ := io.ReadAll(io.LimitReader(output, kept))
		_, _ = io.Copy(io.Discard, output)
		ended <- plain.Unstyled(plain.FirstLine(string(said)))
	}()

	s := &server{process: cmd.Process}
	const retryEvery = 20 * time.Millisecond
	for {
		if c, err := dial(ctx, start.Socket); err == nil {
			s.socket, _ = filepath.EvalSymlinks(start.Socket) // it is only for tidying up
			return s, c, nil
		}
		select {
		case said := <-ended:
			return nil, nil, errors.New(cmp.Or(start.Mask(said), "it ended at once"))
		case <-ctx.Done():
			s.stop()
			return nil, nil, fmt.Errorf("it did not listen within %v", startsWithin)
		case <-time.After(retryEvery):
		}
	}
}

// stop asks the server to end. During a turn it takes a second request, which the keeper makes.
func (s *server) stop() { _ = s.process.Signal(syscall.SIGTERM) }

// removeSocket is for a server that was killed, and could not do so itself.
func (s *server) removeSocket() { _ = os.Remove(s.socket) }
