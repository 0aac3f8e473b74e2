// Command bench measures package vt beside xterm.js and prints Markdown tables.
// Run it from the repository, with: go run ./internal/vt/bench
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"runtime"
	"slices"

	"perch/internal/vt/peer"
	"perch/internal/vt/workload"
)

const (
	scrollback   = 10_000
	workloadSize = 4_000_000 // enough for the densest to fill the scrollback
	rounds       = 3
	roundSeconds = 0.25
	megabyte     = 1e6
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	workloads, err := workload.All(workloadSize)
	if err != nil {
		return err
	}
	xterm, err := peer.Start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, xterm.Close()) }()

	fmt.Printf("%dx%d, %d lines of scrollback, %d KiB writes, %s on %s/%s.\n",
		workload.Cols, workload.Rows, scrollback, peer.WriteSize>>10, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if err := printSpeeds(xterm, workloads); err != nil {
		return err
	}
	return printHeaps(xterm, workloads)
}

// jobFor repeats a short recording, so that it too can fill the scrollback.
func jobFor(w workload.Workload) peer.Job {
	data := w.Data
	if len(data) < megabyte {
		data = bytes.Repeat(data, workloadSize/len(data))
	}
	return peer.Job{Cols: workload.Cols, Rows: workload.Rows, Scrollback: scrollback, Data: data}
}

func label(w workload.Workload) string {
	if w.HeldOut {
		return w.Name + " (held out)"
	}
	return w.Name
}

func printSpeeds(xterm *peer.Peer, workloads []workload.Workload) error {
	fmt.Printf("\nMB parsed per CPU-second of the whole process; medians of %d alternating rounds.\n\n", rounds)
	fmt.Println("| Workload | Perch | xterm.js | Ratio |\n|---|--:|--:|--:|")
	for _, w := range workloads {
		job := jobFor(w)
		var ours, theirs, ratios []float64
		for range rounds {
			our, ourErr := speed(job)
			their, theirErr := xterm.Speed(job, roundSeconds)
			if err := errors.Join(ourErr, theirErr); err != nil {
				return err
			}
			ours, theirs, ratios = append(ours, our), append(theirs, their), append(ratios, our/their)
		}
		fmt.Printf("| %s | %.0f | %.0f | %.1fx |\n", label(w), median(ours)/megabyte, median(theirs)/megabyte, median(ratios))
	}
	return nil
}

func printHeaps(xterm *peer.Peer, workloads []workload.Workload) error {
	fmt.Print("\nMB retained by a terminal with a full scrollback.\n\n")
	fmt.Println("| Workload | Perch | xterm.js |\n|---|--:|--:|")
	for _, w := range workloads {
		job := jobFor(w)
		if e := job.Play().Extent(); e.Top-e.First < scrollback {
			continue
		}
		theirs, err := xterm.Heap(job)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f | %.1f |\n", label(w), heap(job)/megabyte, theirs/megabyte)
	}
	return nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
