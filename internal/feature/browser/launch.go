package browser

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// exitTimeout is how long a browser has to save its profile before it is killed.
const exitTimeout = 3 * time.Second

// launcher starts a browser on a profile. Ending ctx ends what it started.
type launcher interface {
	// control starts one that has no window and is driven over stream. It ends when stream is closed.
	control(ctx context.Context, profile string) (stream io.ReadWriteCloser, wait func() error, err error)
	// start starts an ordinary one, which hands its arguments over and ends if the profile is in use.
	start(ctx context.Context, profile string, args ...string) (wait func() error, err error)
}

func (p Program) command(ctx context.Context, profile string, args ...string) *exec.Cmd {
	flags := []string{"--user-data-dir=" + profile, "--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble"}
	onX11 := slices.ContainsFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, "DISPLAY=") })
	if runtime.GOOS == "linux" && onX11 { // Wayland would let no window be placed or activated
		flags = append(flags, "--ozone-platform=x11")
	}
	if os.Geteuid() == 0 { // it refuses to run as root otherwise
		flags = append(flags, "--no-sandbox")
	}
	cmd := exec.CommandContext(ctx, p.Path, append(flags, args...)...)
	cmd.Env, cmd.WaitDelay = p.env, exitTimeout
	setProcessGroup(cmd)
	return cmd
}

func (p Program) start(ctx context.Context, profile string, args ...string) (wait func() error, err error) {
	cmd := p.command(ctx, profile, args...)
	return cmd.Wait, cmd.Start()
}

func (p Program) control(ctx context.Context, profile string) (stream io.ReadWriteCloser, wait func() error, err error) {
	theyRead, weWrite, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theyRead.Close()
	weRead, theyWrite, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, weWrite.Close())
	}
	defer theyWrite.Close()
	stream = pipeEnds{weRead, weWrite}

	cmd := p.command(ctx, profile, "--remote-debugging-pipe", "--no-startup-window")
	cmd.Cancel = func() error { return kill(cmd.Process) } // closing the stream already asked it to exit
	if err = attachPipes(cmd, theyRead, theyWrite); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, errors.Join(err, stream.Close())
	}
	return stream, cmd.Wait, nil
}

// pipeEnds is our ends of the two pipes.
type pipeEnds struct {
	io.ReadCloser
	io.WriteCloser
}

// Close does not wait for a read or write in progress, which on Windows only the browser's end can interrupt.
func (p pipeEnds) Close() error {
	go p.WriteCloser.Close()
	go p.ReadCloser.Close()
	return nil
}
