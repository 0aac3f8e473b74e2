package launch

import (
	"path/filepath"
	"slices"

	"perch/internal/base/environ"
)

// desktopVariables returns those of e that belong to the desktop or to Perch, and to no project.
func (e Env) desktopVariables() Env {
	return slices.DeleteFunc(e.Own(), func(entry string) bool {
		name := environ.Name(entry)
		wanted := environ.IsDesktop(name) || environ.Listed(name, "SSH_AUTH_SOCK GODEBUG GORACE GOTRACEBACK", "PERCH_ FYNE_ WSL")
		// Projects set LD_LIBRARY_PATH, and a prefix can let in a secret, as with QT_LICENSE_KEY.
		return !wanted || name == "LD_LIBRARY_PATH" || len(environ.Secrets([]string{entry})) > 0
	})
}

// programFolders returns the folders of the PATH in which Perch's programs are found.
func (e Env) programFolders() (dirs []string) {
	wanted := []string{"perch"}
	for _, p := range programs {
		wanted = append(wanted, p.Name, e.Get(p.Override))
	}
	for _, program := range append(wanted, e.Get("PERCH_GH"), e.Get("PERCH_BROWSER")) {
		if found, err := e.Find(program, ""); err == nil && filepath.Base(program) == program {
			dirs = append(dirs, filepath.Dir(found))
		}
	}
	return dirs
}

// completed returns a caller's variables over the few of base that cron and SSH leave out.
func completed(caller, base Env) Env {
	const basics = `HOME USER LOGNAME PATH SHELL LANG DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR`
	return base.without(func(name string) bool { return !environ.Listed(name, basics, "PERCH_") }).With(caller...)
}
