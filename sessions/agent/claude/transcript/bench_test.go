package transcript

import (
	"fmt"
	"strings"
	"testing"

	"perch/sessions/agent"
)

// step is a model step of about 10 kB: two content blocks, and a tool's result.
func step(n int) string {
	const code = "\tif err := press(\"cider\"); err != nil {\n"
	id, used := fmt.Sprint("msg_", n), agent.Tokens{Input: 3, Output: 200, CacheRead: 90000, CacheWrite: 2000}
	return reply(id, "I will look.", used) + reply(id, strings.Repeat(code, 30), used) + prompt(strings.Repeat(code, 160))
}

func steps(size int) string {
	var content strings.Builder
	for n := 0; content.Len() < size; n++ {
		content.WriteString(step(n))
	}
	return content.String()
}

func BenchmarkTranscriptOf100MB(b *testing.B) {
	const size = 100e6
	p := newProject(b)
	p.add("a", steps(size))
	p.read("a")
	b.Run("first read", func(b *testing.B) {
		b.SetBytes(size)
		for b.Loop() {
			p.meter = NewMeter(p.locate)
			p.read("a")
		}
	})
	b.Run("one more step", func(b *testing.B) {
		for n := -1; b.Loop(); n-- {
			b.StopTimer()
			p.add("a", step(n))
			b.StartTimer()
			p.read("a")
		}
	})
	b.Run("no change", func(b *testing.B) {
		for b.Loop() {
			p.read("a")
		}
	})
}

func BenchmarkPastOf300Transcripts(b *testing.B) {
	home, content := b.TempDir(), steps(4*endSize)
	for n := range 300 {
		record(b, home, n, content)
	}
	for b.Loop() {
		_, err := Past(home, orchard, nil)
		must(b, err)
	}
}
