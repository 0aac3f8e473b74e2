// Package jsonl reads what Perch needs of an agent's transcripts, which are JSON objects, one a line.
//
// Memory does not grow with the size of a line, and no file is ever written.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"perch/internal/base/jsonclip"
	"perch/persist"
)

const bufferSize = 64 << 10

// A Filter says how much of a transcript its reader needs.
type Filter struct {
	Limits jsonclip.Limits
	// Words, if there are any, let Scan skip the lines that hold none of them.
	Words []string
}

// Shortened keeps all of a line but the rest of its long strings.
func Shortened(words ...string) Filter {
	return Filter{jsonclip.Limits{String: 512, Total: 256 << 10}, words}
}

// Scan visits the complete lines of r, clipped, until visit returns false. It returns how many bytes they take up.
func Scan(r io.Reader, f Filter, visit func(line []byte) bool) (complete int64, err error) {
	var (
		reader = bufio.NewReaderSize(r, bufferSize)
		short  = jsonclip.Clipper{Limits: f.Limits}
		length int64 // of the present line so far
	)
	for more := true; more; {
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
		if length > 0 || len(f.Words) == 0 || holdsAny(piece, f.Words) {
			_, _ = short.Write(piece)
			more = visit(short.Bytes())
			short.Reset()
		}
		complete, length = complete+length+int64(len(piece)), 0
	}
	return complete, nil
}

// ScanFile is Scan for a file, with its lines Shortened.
func ScanFile(path string, visit func(line []byte) bool) (complete int64, err error) {
	file, err := persist.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return Scan(file, Shortened(), visit)
}

func holdsAny(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// Decode takes what it can. One name has different types in different messages of an agent, and in later versions.
func Decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, otherType := errors.AsType[*json.UnmarshalTypeError](err); otherType {
		return nil
	}
	return err
}
