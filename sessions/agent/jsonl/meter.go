package jsonl

import (
	"errors"
	"io/fs"

	"perch/sessions/agent"
)

// Meter is an agent.Meter for transcripts that keep a running total.
type Meter struct {
	// Find returns a conversation's transcript.
	Find func(conversation string) (path string, found bool)
	// Total returns what a line says that it has used so far. Such a line has Word in it.
	Total func(line []byte) (usage agent.Usage, found bool)
	Word  string

	read map[string]progress
}

type progress struct {
	path  string
	tail  Tail
	usage agent.Usage
}

// Read implements agent.Meter.
func (m *Meter) Read(conversations []string) (sum agent.Usage, failure error) {
	if m.read == nil {
		m.read = map[string]progress{}
	}
	for i, id := range conversations {
		p, known := m.read[id]
		if !known || p.path == "" && i == len(conversations)-1 {
			p.path, _ = m.Find(id)
		}
		err := p.tail.Read(p.path, Shortened(m.Word), func() {}, func(line []byte) {
			if usage, found := m.Total(line); found {
				p.usage = usage
			}
		})
		if !errors.Is(err, fs.ErrNotExist) { // there is none before the first prompt
			failure = errors.Join(failure, err)
		}
		m.read[id] = p
		sum = agent.Usage{Tokens: sum.Tokens.Plus(p.usage.Tokens), Context: p.usage.Context}
	}
	return sum, failure
}
