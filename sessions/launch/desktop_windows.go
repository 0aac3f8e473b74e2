package launch

import (
	"golang.org/x/sys/windows"

	"perch/internal/base/environ"
)

// Desktop returns e as Explorer would have it, with nothing of the project that a shell was in.
// Its PATH ends with the folders where Perch's programs were found.
func (e Env) Desktop() Env {
	kept := e.desktopVariables()
	var user windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE, &user); err != nil {
		return kept
	}
	defer user.Close()
	saved, err := user.Environ(false)
	if err != nil {
		return kept
	}
	desktop := Env(saved).With(environ.Without(kept, "PATH")...)
	return desktop.With("PATH=" + joinPath(append(desktop.Path(), e.programFolders()...)))
}
