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

// scan visits the complete lines of r, and returns how many bytes they take up.
// To save decoding them, it may leave out lines that hold none of the words.
func scan(r io.Reader, words []string, visit func(line)) (complete int64, err error) {
	var (
		reader = bufio.NewReaderSize(r, bufferSize)
		short  outline
		length int64 // of the present line so far
	)
	for {
		piece, err := reader.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			short.write(piece)
			length += int64(len(piece))
			continue
		case errors.Is(err, io.EOF):
			return complete, nil
		case err != nil:
			return complete, err
		}
		if length > 0 || holdsAny(piece, words) {
			short.write(piece)
			var l line
			if json.Unmarshal(short.text, &l) == nil {
				visit(l)
			}
			short.reset()
		}
		complete, length = complete+length+int64(len(piece)), 0
	}
}

func holdsAny(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}
