package codex

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"regexp"
	"syscall"

	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/pty"
)

// server is a private app server. It is a child of the keeper, which ends and reaps it with the rest of the session.
//
// Any client of it can approve a request. On a Unix socket it would take them all, so it listens on a port, where it asks for a token.
type server struct {
	process *os.Process
	address netip.AddrPort
	// authorization has the token, which no other process is given.
	authorization string
}

// startServer returns once the server listens.
func startServer(ctx context.Context, start agent.Start) (*server, error) {
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	token := rand.Text()
	args := []string{"app-server", "--listen", "ws://127.0.0.1:0", "--ws-auth", "capability-token", "--ws-token-sha256", fmt.Sprintf("%x", sha256.Sum256([]byte(token)))}
	settings := parse(start.Args[1:]).Only("--config", "--enable", "--disable", "--strict-config").Words()
	cmd := exec.Command(start.Args[0], append(args, settings...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = start.Dir, start.Env, theirs
	pty.Detach(cmd)
	err = cmd.Start()
	_ = theirs.Close()
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}

	s := &server{process: cmd.Process, authorization: "Bearer " + token}
	stopWaiting := context.AfterFunc(ctx, func() { _ = output.Close() })
	s.address, err = readAddress(output)
	if !stopWaiting() {
		err = fmt.Errorf("it did not listen within %v", startsWithin)
	}
	go func() {
		defer output.Close()
		_, _ = io.Copy(io.Discard, output)
	}()
	if err != nil {
		s.stop()
		return nil, errors.New(start.Mask(err.Error()))
	}
	return s, nil
}

// readAddress returns where a server says that it listens, or else fails with the first thing that it said.
func readAddress(output io.Reader) (netip.AddrPort, error) {
	announced, first := regexp.MustCompile(`listening on: ws://(127\.0\.0\.1:\d+)`), ""
	for lines := bufio.NewScanner(output); lines.Scan(); {
		line := plain.Unstyled(lines.Text())
		if found := announced.FindStringSubmatch(line); found != nil {
			return netip.ParseAddrPort(found[1])
		}
		first = cmp.Or(first, line)
	}
	return netip.AddrPort{}, errors.New(cmp.Or(first, "it ended at once"))
}

// stop asks the server to end. During a turn it takes a second request, which the keeper makes.
func (s *server) stop() { _ = s.process.Signal(syscall.SIGTERM) }
