// Package ports finds the TCP ports on which a set of processes listens.
package ports

import "slices"

// Finder looks at the ports of one set of processes, again and again. It is not safe for concurrent use.
type Finder struct {
	// Processes returns their ids. It may be slow, and is called only when needed.
	Processes func() []int

	last lastLook
}

// Find returns the ports in order, each once.
func (f *Finder) Find() ([]int, error) {
	found, err := f.find()
	return slices.Compact(slices.Sorted(slices.Values(found))), err
}
