package agent

import "math"

// Tokens is what model calls used. Scripts depend on the JSON names.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Total is the sum of every kind.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Plus returns the sum of both, kind by kind.
func (t Tokens) Plus(more Tokens) Tokens {
	return Tokens{t.Input + more.Input, t.Output + more.Output, t.CacheRead + more.CacheRead, t.CacheWrite + more.CacheWrite}
}

// Usage is what a session has used.
type Usage struct {
	// Tokens covers all its conversations and their subagents.
	Tokens Tokens
	// Context is how many tokens the present conversation's main thread holds.
	Context int64
}

// PercentOf returns how full a context window is. It is zero only if that is unknown or the context is empty.
func (u Usage) PercentOf(window int) int {
	if window <= 0 || u.Context <= 0 {
		return 0
	}
	return int(min(max(math.Round(100*float64(u.Context)/float64(window)), 1), 100))
}

// Meter measures one session. It is not safe for concurrent use.
type Meter interface {
	// Read catches up with the session's conversations, of which the last is the present
	// one. The Usage is good even with an error, but leaves out what could not be read.
	Read(conversations []string) (Usage, error)
}
