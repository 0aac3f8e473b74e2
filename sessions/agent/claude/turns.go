package claude

import (
	"context"
	"time"

	"perch/sessions/agent/claude/machine"
	"perch/sessions/agent/claude/transcript"
	"perch/sessions/agent/jsonl"
)

const (
	readEvery = 200 * time.Millisecond
	// lookBack is how much of a transcript is read to find its latest turn, mode or model.
	lookBack = 1 << 20
)

// watchTranscript reads the transcript to the status machine, for as long as that needs it.
func (f *follower) watchTranscript(ctx context.Context) {
	var (
		tail    = jsonl.Tail{LookBack: lookBack}
		last    machine.Mark
		failure machine.Failure
	)
	forget := func() { last, failure = machine.Mark{}, machine.Failure{} }
	note := func(line []byte) {
		failure = failure.After(line)
		if mark, ok := machine.MarkOf(line); ok {
			last = mark
		}
	}
	for ctx.Err() == nil {
		var path string
		var needed bool
		f.keeper.View(func(time.Time) { path, needed = f.machine.NeedsTranscript() })

		asked, again := f.reread, (<-chan time.Time)(nil)
		if needed {
			var mark machine.Mark
			if tail.Read(path, transcript.Blocks(), forget, note) == nil {
				mark = last
			}
			f.keeper.Update(func(now time.Time) { f.machine.Transcript(mark, failure, now) })
			asked, again = nil, time.After(readEvery)
		}
		select {
		case <-asked:
		case <-again:
		case <-ctx.Done():
		}
	}
}
