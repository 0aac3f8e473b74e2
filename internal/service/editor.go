package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"perch/internal/base/confine"
	"perch/internal/base/environ"
	"perch/internal/base/latest"
	"perch/internal/feature/editor"
	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/sessions/launch"
)

// Editor opens a session's files in the user's own programs.
type Editor struct {
	checkouts   *Checkouts
	settings    latest.Reader[settings.Settings]
	env         func() launch.Env
	openOutside func(target string) error
}

// OpenFolder shows a session's checkout in the file manager.
func (e *Editor) OpenFolder(ctx context.Context, id sessions.ID) error {
	dir, err := e.checkouts.Top(ctx, id)
	if err != nil {
		return err
	}
	if isLauncher(runtime.GOOS, dir) && runtime.GOOS == "darwin" { // where an application is a folder
		return fmt.Errorf("opening %s could run it", dir)
	}
	return e.openOutside(dir)
}

// Open opens a session's checkout in the editor.
func (e *Editor) Open(ctx context.Context, id sessions.ID) error {
	return e.OpenAt(ctx, Editing{Session: id})
}

// Editing is a place in a session's files. A relative path is from its working folder, else from the top of its checkout.
type Editing struct {
	Session sessions.ID `json:"session"`
	editor.Location
}

// Place is an Editing with absolute paths.
type Place struct {
	Folder string `json:"folder"`
	editor.Location
}

// Locate finds the place that OpenAt would open.
func (e *Editor) Locate(_ context.Context, r Editing) (Place, error) {
	dir, top, err := e.checkouts.folders(r.Session)
	place := Place{top, r.Location}
	if err == nil && r.File != "" {
		place.File, err = findFile(r.File, dir, place.Folder)
	}
	return place, err
}

// OpenAt opens the editor at a place, or with no file, on the session's checkout.
func (e *Editor) OpenAt(ctx context.Context, r Editing) error {
	if confine.Active() {
		return errors.New("the demo opens no other program")
	}
	place, err := e.Locate(ctx, r)
	if err != nil {
		return err
	}
	return e.run(func(p editor.Program) ([]string, error) { return p.Args(place.Folder, place.Location) })
}

// OpenRemote opens the editor at a place on the machine that ssh reaches at destination.
func (e *Editor) OpenRemote(destination string, place Place) error {
	return e.run(func(p editor.Program) ([]string, error) {
		return p.RemoteArgs(destination, place.Folder, place.Location)
	})
}

func (e *Editor) run(argsFor func(editor.Program) ([]string, error)) error {
	env := e.env()
	program, err := editor.Find(editor.Search{
		Chosen: e.settings.Get().Editor, Preferred: []string{env.Get("VISUAL"), env.Get("EDITOR")},
		LookPath: func(program string) (string, error) { return env.Find(environ.ExpandHome(program, env.Home()), "") },
	})
	if err != nil {
		return err
	}
	args, err := argsFor(program)
	if err != nil {
		return err
	}
	return env.RunOpener(string(program), args...)
}

// findFile returns the absolute path of a file in the first of the folders that has it.
func findFile(name string, folders ...string) (string, error) {
	home, _ := os.UserHomeDir() // without one, ~ is a name like any other
	for _, folder := range folders {
		path := environ.ExpandHome(name, home)
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no file %s in %s", name, folders[0])
}
