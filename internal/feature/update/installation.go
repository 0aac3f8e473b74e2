package update

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	selfupdate "github.com/creativeprojects/go-selfupdate/update"
	"github.com/shirou/gopsutil/v4/process"
)

// installation is the copy of Perch on disk.
type installation struct {
	// root is what an update replaces: the executable, or its whole macOS bundle.
	root string
	// within leads from root to the executable, and is empty unless root is a bundle.
	within string
}

func locate(executable string) installation {
	within := filepath.Join("Contents", "MacOS", filepath.Base(executable))
	if bundle, found := strings.CutSuffix(executable, ".app"+string(filepath.Separator)+within); found {
		return installation{root: bundle + ".app", within: within}
	}
	return installation{root: executable}
}

func (i installation) executable() string { return filepath.Join(i.root, i.within) }

// stamp tells one executable from another that has taken its place.
type stamp struct{ size, modified int64 }

func (i installation) stamp() stamp {
	info, err := os.Stat(i.executable())
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// nameInArchive is root's name in a release's archive, whatever the user has renamed it to.
func (i installation) nameInArchive() string {
	switch {
	case i.within != "":
		return "Perch.app"
	case runtime.GOOS == "windows":
		return "perch.exe"
	}
	return "perch"
}

// versionsDir holds downloaded and replaced versions. It is beside root, so that a move is a rename.
func (i installation) versionsDir() string {
	return filepath.Join(filepath.Dir(i.root), ".perch-versions")
}

func (i installation) versionPath(v version) installation {
	return installation{root: filepath.Join(i.versionsDir(), v.String(), filepath.Base(i.root)), within: i.within}
}

// clearVersion empties the place for version v.
func (i installation) clearVersion(v version) error {
	dir := filepath.Dir(i.versionPath(v).root)
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}

func (i installation) discard(v version) {
	_ = os.RemoveAll(filepath.Dir(i.versionPath(v).root)) // if not now, a later prune will
}

// advice says how to update a copy that is not Perch's to replace.
func (i installation) advice() string {
	path := strings.ToLower(filepath.ToSlash(i.root))
	under := func(dirs ...string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(path, dir) })
	}
	switch {
	case strings.Contains(path, "/cellar/"), strings.Contains(path, "/caskroom/"):
		return "Update Perch with brew upgrade."
	case strings.Contains(path, "/scoop/apps/"):
		return "Update Perch with scoop update."
	case strings.Contains(path, "/winget/packages/"):
		return "Update Perch with winget upgrade."
	case under("/usr/bin/", "/usr/lib/", "/nix/store/", "/gnu/store/", "/snap/", "/app/"):
		return "Update Perch with the package manager that installed it."
	case strings.Contains(path, "/apptranslocation/"):
		return "Move Perch to Applications and open it from there, so that it can update itself."
	case !writable(filepath.Dir(i.root)):
		return fmt.Sprintf("Perch may not write to %s. Install the new release as you did this one.", filepath.Dir(i.root))
	}
	return ""
}

// swap installs the stored version next, and stores the replaced one as current. If it
// fails, the installation is as it was.
func (i installation) swap(current, next version) error {
	if err := i.clearVersion(current); err != nil {
		return err
	}
	incoming, outgoing := i.versionPath(next).root, i.versionPath(current).root
	if i.within != "" { // a bundle's signature covers all its files
		return exchange(i.root, incoming, outgoing)
	}
	return replaceFile(i.root, incoming, outgoing)
}

// unswap undoes swap, by renames alone, so that it works on a full disk.
func (i installation) unswap(current, next version) error {
	return exchange(i.root, i.versionPath(current).root, i.versionPath(next).root)
}

func exchange(path, incoming, outgoing string) error {
	if err := os.Rename(path, outgoing); err != nil {
		return err
	}
	if err := os.Rename(incoming, path); err != nil {
		return errors.Join(err, os.Rename(outgoing, path))
	}
	return nil
}

func replaceFile(path, incoming, outgoing string) error {
	current, err := os.Stat(path)
	if err != nil {
		return err
	}
	file, err := os.Open(incoming)
	if err != nil {
		return err
	}
	defer file.Close()
	err = selfupdate.Apply(file, selfupdate.Options{TargetPath: path, TargetMode: current.Mode().Perm(), OldSavePath: outgoing})
	if err != nil {
		return errors.Join(err, selfupdate.RollbackError(err))
	}
	// Apply does not sync, so a power cut could leave the new file empty.
	if installed, err := os.OpenFile(path, syncAccess, 0); err == nil {
		_ = installed.Sync()
		_ = installed.Close()
	}
	return nil
}

// prune removes the stored versions before current that no process runs. Keepers run
// theirs for as long as their sessions last, in this home or another.
func (i installation) prune(current version) {
	entries, _ := os.ReadDir(i.versionsDir()) // there is none before the first update
	for _, entry := range entries {
		if v, ok := parseVersion(entry.Name()); ok && current.after(v) && !running(i.versionPath(v).executable()) {
			i.discard(v)
		}
	}
}

func running(executable string) bool {
	pids, err := process.Pids()
	return err != nil || slices.ContainsFunc(pids, func(pid int32) bool {
		path, _ := (&process.Process{Pid: pid}).Exe() // other users' cannot be read
		return path == executable
	})
}
