//go:build e2e

// Package visit lets a program that is no test use the rig.
package visit

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"perch/internal/e2e/await"
)

// visit stands in for the test that a rig expects.
type visit struct {
	name     string
	status   int
	cleanups []func()
}

// Run calls body and then its cleanups, and returns an exit status.
func Run(name string, body func(await.T)) int {
	v := &visit{name: name}
	// Each part gets a goroutine of its own for Fatalf to end.
	contain := func(part func()) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			part()
		}()
		<-done
	}
	contain(func() { body(v) })
	for _, cleanup := range slices.Backward(v.cleanups) {
		contain(cleanup)
	}
	return v.status
}

func (v *visit) Helper()          {}
func (v *visit) Name() string     { return v.name }
func (v *visit) Failed() bool     { return v.status != 0 }
func (v *visit) Cleanup(f func()) { v.cleanups = append(v.cleanups, f) }

func (v *visit) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (v *visit) Errorf(format string, args ...any) {
	v.Logf(format, args...)
	v.status = 1
}

func (v *visit) Fatalf(format string, args ...any) {
	v.Errorf(format, args...)
	runtime.Goexit()
}
