package vt

import (
	"testing"

	"perch/internal/vt/workload"
)

func workloads(tb testing.TB, size int) []workload.Workload {
	tb.Helper()
	all, err := workload.All(size)
	if err != nil {
		tb.Fatal(err)
	}
	return all
}

func played(data []byte) *Terminal {
	term := New(Options{Cols: workload.Cols, Rows: workload.Rows, Scrollback: 10_000})
	_, _ = term.Write(data)
	return term
}

// BenchmarkWrite is for profiling, so it leaves out the held-out workloads.
func BenchmarkWrite(b *testing.B) {
	for _, w := range workloads(b, 1<<20) {
		if w.HeldOut {
			continue
		}
		b.Run(w.Name, func(b *testing.B) {
			term := played(w.Data)
			b.SetBytes(int64(len(w.Data)))
			for b.Loop() {
				_, _ = term.Write(w.Data)
			}
		})
	}
}

func BenchmarkFullScrollback(b *testing.B) {
	term := played(workloads(b, 1<<20)[0].Data)
	var stream []byte
	for _, op := range []struct {
		name string
		run  func()
	}{
		{"find", func() { term.Find("no such text") }},
		{"restore", func() { stream = term.AppendRestore(stream[:0]) }},
		{"resize", func() { term.Resize(pick(term.cols == 80, 120, 80), workload.Rows) }},
	} {
		b.Run(op.name, func(b *testing.B) {
			for b.Loop() {
				op.run()
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		played(nil)
	}
}
