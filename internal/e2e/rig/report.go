//go:build e2e

package rig

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// report logs what is needed to understand a failure, before the scratch home goes.
func (r *Rig) report() {
	listing, _ := r.list()
	for _, info := range listing {
		screen, _ := r.Try("", "screen", info.ID)
		r.t.Logf("session %+v\n%s", info, squeeze(screen))
	}
	r.logEndOf(r.outputPath())
	_ = filepath.WalkDir(r.PerchHome(), func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) == ".log" && !strings.HasPrefix(filepath.Base(path), "0000") { // not Chromium's databases
			r.logEndOf(path)
		}
		return nil
	})
	if r.Desktop == nil {
		return
	}
	dir := filepath.Join(os.Getenv(rootVariable), ".build", "failures")
	if os.MkdirAll(dir, 0o755) == nil {
		path := filepath.Join(dir, strings.ReplaceAll(r.t.Name(), "/", "-")+".png")
		r.Desktop.Screenshot(path)
		r.t.Logf("the screen is in %s", path)
	}
}

func (r *Rig) logEndOf(path string) {
	const limit = 3000
	if data, _ := os.ReadFile(path); len(data) > 0 {
		r.t.Logf("%s:\n%s", filepath.Base(path), data[max(0, len(data)-limit):])
	}
}

// squeeze drops a screen's empty rows.
func squeeze(screen string) string {
	return strings.Join(strings.FieldsFunc(screen, func(r rune) bool { return r == '\n' }), "\n")
}
