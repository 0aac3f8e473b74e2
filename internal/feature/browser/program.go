package browser

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"perch/internal/base/confine"
	"perch/internal/base/environ"
)

// The reasons for having no browser to run.
var (
	ErrNotInstalled = errors.New("none of Chromium, Chrome, Edge and Brave is installed")
	ErrNoDisplay    = errors.New("there is no display to show a browser on")
)

// Environment is the user's.
type Environment interface {
	Get(name string) string
	// Find resolves a program as a shell in dir would.
	Find(program, dir string) (string, error)
}

// Program is a browser, ready to run.
type Program struct {
	Path string
	// sandbox is the folder that a snap or a flatpak can write to, and empty for any other program.
	sandbox string
	env     []string
}

// Find returns the browser that is tried first.
func Find[E interface {
	~[]string
	Environment
}](env E) (Program, error) {
	programs, err := FindAll(env)
	if err != nil {
		return Program{}, err
	}
	return programs[0], nil
}

// FindAll returns the browser that PERCH_BROWSER names, and then those that are installed. With none, it fails.
func FindAll[E interface {
	~[]string
	Environment
}](env E) ([]Program, error) {
	if confine.Active() {
		return nil, errors.New("the demo opens no browser")
	}
	if runtime.GOOS == "linux" && env.Get("DISPLAY") == "" && env.Get("WAYLAND_DISPLAY") == "" {
		return nil, ErrNoDisplay
	}
	paths, err := locate(env)
	needed := slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return !environ.IsDesktop(environ.Name(entry)) })
	programs := make([]Program, len(paths))
	for i, path := range paths {
		programs[i] = Program{Path: path, sandbox: sandboxOf(path, env.Get("HOME")), env: needed}
	}
	return programs, err
}

func locate(env Environment) (paths []string, err error) {
	if chosen := env.Get("PERCH_BROWSER"); chosen != "" {
		cwd, _ := os.Getwd() // without one, only an absolute path is found
		path, err := env.Find(chosen, cwd)
		if err != nil {
			return nil, fmt.Errorf("PERCH_BROWSER: %w", err)
		}
		paths = append(paths, path)
	}
	for _, name := range installNames(env) {
		if path, err := env.Find(name, ""); err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, ErrNotInstalled
	}
	return paths, nil
}

func installNames(env Environment) (paths []string) {
	var roots, names []string
	switch runtime.GOOS {
	case "darwin":
		roots = []string{"/Applications", filepath.Join(env.Get("HOME"), "Applications")}
		for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser"} {
			names = append(names, app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		roots = []string{env.Get("LOCALAPPDATA"), env.Get("ProgramFiles"), env.Get("ProgramFiles(x86)")}
		names = []string{
			`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
		}
	default:
		paths = strings.Fields("chromium chromium-browser google-chrome-stable google-chrome microsoft-edge-stable microsoft-edge brave-browser brave")
		data := cmp.Or(env.Get("XDG_DATA_HOME"), filepath.Join(env.Get("HOME"), ".local", "share"))
		roots = []string{filepath.Join(data, "flatpak/exports/bin"), "/var/lib/flatpak/exports/bin"}
		names = strings.Fields("org.chromium.Chromium com.google.Chrome com.microsoft.Edge com.brave.Browser")
	}
	for _, name := range names {
		for _, root := range roots {
			if filepath.IsAbs(root) {
				paths = append(paths, filepath.Join(root, name))
			}
		}
	}
	return paths
}
