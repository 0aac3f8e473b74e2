package launch

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"perch/sessions/pty"
)

// openerWait is how long a program that cannot open something takes to say so.
const openerWait = 2 * time.Second

// RunOpener starts a program that opens something. It waits only long enough to see a failure,
// as the program may last as long as what it opens.
func (e Env) RunOpener(program string, args ...string) error {
	path, err := e.Find(program, "")
	if err != nil {
		return err
	}
	cmd := exec.Command(path, args...)
	cmd.Env = e
	pty.Detach(cmd)
	ended := make(chan error, 1)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { ended <- cmd.Wait() }()
	select {
	case err = <-ended:
	case <-time.After(openerWait):
	}
	if err != nil {
		return fmt.Errorf("%s could not open it: %w", filepath.Base(program), err)
	}
	return nil
}
