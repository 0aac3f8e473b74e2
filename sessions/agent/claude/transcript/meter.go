package transcript

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"perch/sessions/agent"
	"perch/sessions/agent/jsonl"
)

// Meter adds up the transcripts of one session. It reads each line once, and counts
// each message once however many lines, copies and branches repeat it.
// It is not safe for concurrent use.
type Meter struct {
	locate        func(conversation string) (path string, ok bool)
	conversations map[string]*conversation
	messages      map[string]agent.Tokens
	total         agent.Tokens
}

type conversation struct {
	path      string
	main      jsonl.Tail
	subagents map[string]*jsonl.Tail // by path below the conversation's folder
	context   int64
	compacted string // the timestamp of the last compaction
}

// NewMeter returns a Meter that finds transcripts with locate, again whenever one moves.
func NewMeter(locate func(conversation string) (path string, ok bool)) *Meter {
	return &Meter{locate: locate, conversations: map[string]*conversation{}, messages: map[string]agent.Tokens{}}
}

// Read catches up with a session's conversations, of which the last is the present
// one. The Usage is good even with an error, but leaves out what could not be read.
func (m *Meter) Read(conversations []string) (agent.Usage, error) {
	const growing = 2 // the one that was just left still gets its last lines
	var (
		context int64
		failure error
	)
	for i, id := range conversations {
		c, known := m.conversations[id]
		if !known {
			c = &conversation{subagents: map[string]*jsonl.Tail{}}
			m.conversations[id] = c
		}
		if !known || i >= len(conversations)-growing {
			failure = errors.Join(failure, m.catchUp(id, c))
		}
		context = c.context
	}
	return agent.Usage{Tokens: m.total, Context: context}, failure
}

func (m *Meter) catchUp(id string, c *conversation) error {
	err := m.readMain(c)
	if errors.Is(err, fs.ErrNotExist) {
		var found bool
		c.path, found = m.locate(id)
		if !found {
			return nil // there is none before the first prompt
		}
		err = m.readMain(c)
	}
	return errors.Join(err, m.readSubagents(c))
}

func (m *Meter) readMain(c *conversation) error {
	rewound := func() { c.context, c.compacted = 0, "" }
	return c.main.Read(c.path, brief("output_tokens", "compact_boundary"), rewound, decoding(func(l line) {
		used := m.count(l)
		switch {
		case l.Sidechain:
		case l.Subtype == "compact_boundary":
			c.context, c.compacted = l.Compaction.TokensLeft, l.Timestamp
		// Claude's own notices use nothing, and a branch copies older messages to after a compaction.
		case used.Total() > 0 && l.Timestamp >= c.compacted:
			c.context = used.Total()
		}
	}))
}

func (m *Meter) readSubagents(c *conversation) error {
	folder := filepath.Join(strings.TrimSuffix(c.path, extension), "subagents")
	var failure error
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // most conversations have no such folder
		if filepath.Ext(path) != extension {
			return nil
		}
		name := strings.TrimPrefix(path, folder)
		if c.subagents[name] == nil {
			c.subagents[name] = &jsonl.Tail{}
		}
		failure = errors.Join(failure, c.subagents[name].Read(path, brief("output_tokens"), func() {}, decoding(func(l line) { m.count(l) })))
		return nil
	})
	return failure
}

// count returns what the line's message has used, if it is the model's. A message's
// usage only grows as it streams, so the greatest is the final one in any order of reading.
func (m *Meter) count(l line) agent.Tokens {
	id := l.Message.ID
	if l.Type != "assistant" || id == "" {
		return agent.Tokens{}
	}
	more := beyond(agent.Tokens(l.Message.Usage), m.messages[id])
	m.messages[id], m.total = m.messages[id].Plus(more), m.total.Plus(more)
	return m.messages[id]
}

// beyond returns by how much t exceeds known, kind by kind.
func beyond(t, known agent.Tokens) agent.Tokens {
	return agent.Tokens{
		Input: max(t.Input-known.Input, 0), Output: max(t.Output-known.Output, 0),
		CacheRead: max(t.CacheRead-known.CacheRead, 0), CacheWrite: max(t.CacheWrite-known.CacheWrite, 0),
	}
}
