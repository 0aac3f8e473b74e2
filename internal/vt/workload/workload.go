// Package workload supplies terminal output for benchmarks and tests: streams
// generated from a fixed seed, and recordings of real programs.
package workload

import (
	"bytes"
	"compress/gzip"
	"embed"
	"fmt"
	"io"
	"math/rand/v2"
)

// The size of the screen that every workload is made for.
const (
	Cols = 120
	Rows = 40
)

// Workload is a stream that can be played over and over.
type Workload struct {
	Name string
	Data []byte
	// HeldOut marks the workloads that the emulator is never tuned on.
	HeldOut bool
}

//go:embed testdata/*.gz
var recordings embed.FS

// All returns every workload. The generated ones are at most about size bytes long.
func All(size int) ([]Workload, error) {
	all := []Workload{
		{Name: "ascii", Data: generate(size, logLine)},
		{Name: "colour", Data: generate(size, colourLine)},
		{Name: "cjk", Data: generate(size, cjkLine)},
		{Name: "repaint", Data: generate(size, frame)},
		{Name: "claude-inline"},
		{Name: "claude-fullscreen"},
		{Name: "short-lines", HeldOut: true, Data: generate(size, numberLine)},
		{Name: "cyrillic", Data: generate(size, cyrillicParagraph)},
		{Name: "links", HeldOut: true, Data: generate(size/3, linkLine)}, // xterm.js takes seconds over each MB
		{Name: "region", HeldOut: true, Data: generate(size, regionEdit)},
		{Name: "vim", HeldOut: true},
		{Name: "less", HeldOut: true},
		{Name: "htop", HeldOut: true},
		{Name: "tmux", HeldOut: true},
	}
	for i, w := range all {
		if w.Data != nil {
			continue
		}
		var err error
		all[i].Data, err = recording(w.Name)
		if err != nil {
			return nil, fmt.Errorf("recording %s: %w", w.Name, err)
		}
	}
	return all, nil
}

func recording(name string) ([]byte, error) {
	file, err := recordings.ReadFile("testdata/" + name + ".gz")
	if err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func generate(size int, unit func(*generator)) []byte {
	g := generator{Rand: rand.New(rand.NewPCG(1, 1))}
	for g.Len() < size {
		unit(&g)
	}
	return g.Bytes()
}
