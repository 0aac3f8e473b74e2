//go:build e2e

package e2e

import (
	"debug/buildinfo"
	"debug/elf"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

func TestTheHeadlessBuildIsStaticAndDoesTheMainJob(t *testing.T) {
	t.Parallel()
	program := rig.HeadlessBinary()
	file, err := elf.Open(program)
	await.Must(t, err)
	defer file.Close()
	if libraries, _ := file.ImportedLibraries(); len(libraries) > 0 {
		t.Errorf("it needs %v", libraries)
	}
	info, err := buildinfo.ReadFile(program)
	await.Must(t, err)
	for _, module := range info.Deps {
		if strings.HasPrefix(module.Path, "fyne.io/") {
			t.Errorf("it links %s", module.Path)
		}
	}

	r := rig.Start(t, rig.Options{App: program})
	s := r.Claude("orchard")
	gate := askPermission(r, s)
	r.Perch("allow", s.ID)
	gate.AwaitReached()
}
