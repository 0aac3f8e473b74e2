package claude

import (
	"bufio"
	"context"
	"io"
	"os"
	"time"

	"perch/persist"
	"perch/sessions/agent/claude/machine"
)

const (
	readEvery = 200 * time.Millisecond
	// lookBack is how much of a transcript is read for its last word on turns.
	lookBack = 1 << 20
)

// watchTranscript reads the transcript to the status machine, for as long as that needs it.
func (f *follower) watchTranscript(ctx context.Context) {
	var tail transcriptTail
	for ctx.Err() == nil {
		var path string
		var needed bool
		f.keeper.View(func(time.Time) { path, needed = f.machine.NeedsTranscript() })

		asked, again := f.reread, (<-chan time.Time)(nil)
		if needed {
			mark := tail.read(path)
			f.keeper.Update(func(now time.Time) { f.machine.Transcript(mark, tail.failure, now) })
			asked, again = nil, time.After(readEvery)
		}
		select {
		case <-asked:
		case <-again:
		case <-ctx.Done():
		}
	}
}

// transcriptTail is how far a transcript has been read.
type transcriptTail struct {
	path    string
	offset  int64
	last    machine.Mark
	failure machine.Failure
}

// read returns the last Mark, which is zero if the file cannot be read.
func (t *transcriptTail) read(path string) machine.Mark {
	info, err := os.Stat(path)
	if err != nil {
		return machine.Mark{}
	}
	if size := info.Size(); path != t.path || size < t.offset || size-t.offset > lookBack {
		*t = transcriptTail{path: path, offset: max(0, size-lookBack)} // the part of a line that it starts in does not parse
	}
	if info.Size() == t.offset {
		return t.last
	}
	file, err := persist.Open(path)
	if err != nil {
		return machine.Mark{}
	}
	defer file.Close()
	for lines := bufio.NewReader(io.NewSectionReader(file, t.offset, info.Size()-t.offset)); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil { // the rest of it is yet to be written
			return t.last
		}
		t.offset += int64(len(line))
		t.failure = t.failure.After(line)
		if mark, ok := machine.MarkOf(line); ok {
			t.last = mark
		}
	}
}
