// Package transcript reads the files in which Claude Code records conversations,
// one JSON object a line.
//
// Their format is not documented, so a line that makes no sense is passed over.
package transcript

import (
	"encoding/json"

	"perch/internal/base/jsonclip"
	"perch/sessions/agent/jsonl"
)

const extension = ".jsonl"

// line is what this package uses of every kind of line.
type line struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	Timestamp string `json:"timestamp"` // in UTC and of fixed width, so it sorts as text
	Sidechain bool   `json:"isSidechain"`
	Meta      bool   `json:"isMeta"`
	Message   struct {
		ID    string `json:"id"`
		Text  string `json:"content"` // empty unless it is one plain string
		Usage usage  `json:"usage"`
	} `json:"message"`
	Compaction struct {
		TokensLeft int64 `json:"postTokens"`
	} `json:"compactMetadata"`
	CustomTitle string `json:"customTitle"`
	AITitle     string `json:"aiTitle"`
	LastPrompt  string `json:"lastPrompt"`
}

// usage is Tokens under the API's names.
type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

// Blocks keeps a line's long strings in part, and nothing below a message's blocks.
func Blocks() jsonl.Filter {
	return jsonl.Filter{Limits: jsonclip.Limits{String: 32 << 10, Total: 2 << 20, Depth: 4}}
}

// brief keeps what a line has: the strings of a title, and the depth of a message's usage.
func brief(words ...string) jsonl.Filter {
	return jsonl.Filter{Limits: jsonclip.Limits{String: 512, Total: 64 << 10, Depth: 3, NoLists: true}, Words: words}
}

// decoding turns a visitor of lines into one of their text.
func decoding(visit func(line)) func([]byte) {
	return func(text []byte) {
		var l line
		if json.Unmarshal(text, &l) == nil {
			visit(l)
		}
	}
}
