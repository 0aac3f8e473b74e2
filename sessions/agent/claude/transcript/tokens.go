package transcript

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

// beyond returns by how much t exceeds known, kind by kind.
func (t Tokens) beyond(known Tokens) Tokens {
	return Tokens{
		max(t.Input-known.Input, 0), max(t.Output-known.Output, 0),
		max(t.CacheRead-known.CacheRead, 0), max(t.CacheWrite-known.CacheWrite, 0),
	}
}
