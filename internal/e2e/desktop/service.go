//go:build e2e

package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"perch/internal/e2e/await"
)

// service is a program of the desktop, in a process group of its own.
type service struct {
	t     await.T
	cmd   *exec.Cmd
	logs  string // the path of its output files, less the extension
	ended chan struct{}
}

// command prepares a program to run on the desktop, with nothing of the caller's but PATH.
func (d *Desktop) command(program string, args ...string) *exec.Cmd {
	d.t.Helper()
	cmd := exec.Command(program, args...)
	if cmd.Err != nil {
		d.t.Fatalf("%v: make e2e installs it", cmd.Err)
	}
	cmd.Dir = d.dir
	cmd.Env = append(d.Env(), "PATH="+os.Getenv("PATH"), "HOME="+d.dir, "XDG_RUNTIME_DIR="+d.dir,
		"LANG=C.UTF-8", "NO_AT_BRIDGE=1", "GDK_GL=disable")
	return cmd
}

func (d *Desktop) start(program string, args ...string) *service {
	d.t.Helper()
	return d.startWith(nil, program, args...)
}

func (d *Desktop) startWith(env []string, program string, args ...string) *service {
	d.t.Helper()
	s := &service{
		t:     d.t,
		cmd:   d.command(program, args...),
		logs:  filepath.Join(d.dir, filepath.Base(program)),
		ended: make(chan struct{}),
	}
	stdout, err := os.Create(s.logs + ".out")
	await.Must(d.t, err)
	defer stdout.Close()
	stderr, err := os.Create(s.logs + ".err")
	await.Must(d.t, err)
	defer stderr.Close()
	s.cmd.Stdout, s.cmd.Stderr, s.cmd.Env = stdout, stderr, append(s.cmd.Env, env...)
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	await.Must(d.t, s.cmd.Start())
	go func() {
		_ = s.cmd.Wait() // it ends by being killed
		close(s.ended)
	}()
	d.t.Cleanup(s.stop)
	return s
}

func (s *service) running() bool {
	select {
	case <-s.ended:
		return false
	default:
		return true
	}
}

func (s *service) await(ready func() bool) {
	s.t.Helper()
	if !await.Within(await.Patience, func() bool { return ready() || !s.running() }) || !s.running() {
		s.t.Fatalf("%s did not start:\n%s", s.cmd, s.output("err"))
	}
}

func (s *service) output(extension string) string {
	data, _ := os.ReadFile(s.logs + "." + extension)
	return string(data)
}

func (s *service) signal(sig syscall.Signal) {
	if s.running() {
		_ = syscall.Kill(-s.cmd.Process.Pid, sig) // fails only if it has just ended
	}
}

func (s *service) stop() {
	s.signal(syscall.SIGKILL)
	<-s.ended
}
