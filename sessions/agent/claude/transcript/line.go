// Package transcript reads the files in which Claude Code records conversations,
// one JSON object a line.
//
// Their format is not documented, so a line that makes no sense is passed over.
// Memory does not grow with the size of a line, and no file is ever written.
package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"perch/internal/base/jsonclip"
)

const (
	extension  = ".jsonl"
	bufferSize = 64 << 10
)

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

// A filter says how much of a transcript its reader needs.
type filter struct {
	limits jsonclip.Limits
	// words, if there are any, let scan skip the lines that hold none of them.
	words []string
}

// brief keeps what a line has: the strings of a title, and the depth of a message's usage.
func brief(words ...string) filter {
	return filter{jsonclip.Limits{String: 512, Total: 64 << 10, Depth: 3, NoLists: true}, words}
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

// scan visits the complete lines of r, clipped, and returns how many bytes they take up.
func scan(r io.Reader, f filter, visit func(text []byte)) (complete int64, err error) {
	var (
		reader = bufio.NewReaderSize(r, bufferSize)
		short  = jsonclip.Clipper{Limits: f.limits}
		length int64 // of the present line so far
	)
	for {
		piece, err := reader.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			_, _ = short.Write(piece) // a line that is too large does not decode
			length += int64(len(piece))
			continue
		case errors.Is(err, io.EOF):
			return complete, nil
		case err != nil:
			return complete, err
		}
		if length > 0 || len(f.words) == 0 || holdsAny(piece, f.words) {
			_, _ = short.Write(piece)
			visit(short.Bytes())
			short.Reset()
		}
		complete, length = complete+length+int64(len(piece)), 0
	}
}

func holdsAny(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}
