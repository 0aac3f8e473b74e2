package app

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"perch/internal/base/confine"
	"perch/internal/feature/browser"
	"perch/sessions/launch"
	"perch/sessions/pty"
)

// openerWait is how long a program that cannot open something takes to say so.
const openerWait = 2 * time.Second

// openOutside opens a link in the user's own browser, or a file in the system's choice of program.
func openOutside(env launch.Env, target string) error {
	if confine.Active() {
		return errors.New("the demo opens no other program")
	}
	// The app may have been started from a session, whose links would come straight back.
	env = env.With("PERCH_SESSION=", browser.OpeningVariable+"="+target)
	for _, name := range []string{"BROWSER", "GH_BROWSER"} {
		others := slices.DeleteFunc(filepath.SplitList(env.Get(name)), func(program string) bool {
			return strings.TrimSuffix(filepath.Base(program), ".exe") == "perch"
		})
		env = env.With(name + "=" + strings.Join(others, string(filepath.ListSeparator)))
	}
	if _, err := browser.WebURL(target); err == nil && env.Get("BROWSER") != "" && runOpener(env, env.Get("BROWSER"), target) == nil {
		return nil
	}
	switch runtime.GOOS {
	case "darwin":
		return runOpener(env, "open", target)
	case "windows":
		return runOpener(env, "rundll32", "url.dll,FileProtocolHandler", target)
	}
	return runOpener(env, "xdg-open", target)
}

// runOpener waits only long enough to see a failure, as the program may last as long as what it opens.
func runOpener(env launch.Env, program string, args ...string) error {
	path, err := env.Find(program, "")
	if err != nil {
		return err
	}
	cmd := exec.Command(path, args...)
	cmd.Env = env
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
