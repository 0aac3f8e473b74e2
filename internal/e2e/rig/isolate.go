//go:build e2e

package rig

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/jezek/xgb"
	"golang.org/x/sys/unix"
)

// The variables by which each stage of Main tells the next.
const (
	stageVariable  = "PERCH_E2E_STAGE"
	rootVariable   = "PERCH_E2E_ROOT"   // the module's folder
	binaryVariable = "PERCH_E2E_BINARY" // the user may set this one, to skip the build
)

// Main runs this program again in new namespaces, calls run there, and exits
// with its result. Inside there is no network but loopback and no X display, and
// the kernel ends every process left when run returns, panics or is killed.
func Main(run func() int) {
	var (
		status int
		err    error
	)
	switch os.Getenv(stageVariable) {
	case "":
		status, err = enter()
	case "init":
		status, err = supervise()
	default:
		if err = checkOffline(); err == nil {
			xgb.Logger.SetOutput(io.Discard) // it complains of the absent .Xauthority
			status = run()
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "rig:", err)
		status = 1
	}
	os.Exit(status)
}

// enter is the stage outside, which can still download modules for the build.
func enter() (status int, err error) {
	scratch, err := os.MkdirTemp("", "e2e")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return 0, fmt.Errorf("find the module: %w", err)
	}
	root, binary := filepath.Dir(strings.TrimSpace(string(goMod))), filepath.Join(scratch, "bin", "perch")
	if err := provide(binary, root); err != nil {
		return 0, fmt.Errorf("provide the perch binary: %w", err)
	}

	cmd := again("init", "TMPDIR="+scratch, rootVariable+"="+root, binaryVariable+"="+binary)
	cmd.SysProcAttr = namespaces()
	runtime.LockOSThread() // the death signal follows the thread, not the process
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("make namespaces, which takes root or unprivileged user namespaces: %w", err)
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-stop
		_ = cmd.Process.Kill() // fails only if it has ended
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

// provide makes a private copy even of a binary that was given: a rebuild cannot
// then change it mid-run, and no other process shares its pages and so its PSS.
func provide(binary, root string) error {
	if err := os.Mkdir(filepath.Dir(binary), 0o755); err != nil {
		return err
	}
	cmd := exec.Command("go", "build", "-C", root, "-ldflags=-s -w", "-o", binary, ".")
	if given := os.Getenv(binaryVariable); given != "" {
		cmd = exec.Command("cp", given, binary)
	}
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

func again(stage string, env ...string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe")
	cmd.Args = os.Args
	cmd.Env = append(append(os.Environ(), env...), stageVariable+"="+stage)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func namespaces() *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWIPC,
		Pdeathsig:  syscall.SIGKILL,
	}
	if os.Geteuid() != 0 {
		attr.Cloneflags |= syscall.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	return attr
}

// supervise is process 1 inside. It reaps orphans, as the system would.
func supervise() (status int, err error) {
	if os.Getpid() != 1 {
		return 0, errors.New(stageVariable + " is the rig's own: unset it")
	}
	if err := mountPrivately(); err != nil {
		return 0, fmt.Errorf("mount: %w", err)
	}
	if err := raiseLoopback(); err != nil {
		return 0, fmt.Errorf("bring up loopback: %w", err)
	}
	cmd := again("inside")
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	for {
		var ended syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &ended, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return 0, err
		}
		if pid == cmd.Process.Pid {
			return ended.ExitStatus(), nil
		}
	}
}

// mountPrivately hides the user's X sockets: Xvfb cannot see from here that a
// display is taken, and would replace its socket.
func mountPrivately() error {
	const sockets = "/tmp/.X11-unix"
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return err
	}
	if os.Mkdir(sockets, 0o777) == nil {
		if err := os.Chmod(sockets, os.ModeSticky|0o777); err != nil {
			return err
		}
	}
	return unix.Mount("tmpfs", sockets, "tmpfs", 0, "mode=1777")
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

func checkOffline() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up: Claude Code must run with loopback only", i.Name)
		}
	}
	return nil
}
