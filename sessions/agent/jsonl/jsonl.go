// Package jsonl reads what Perch needs of an agent's transcripts, which are JSON objects, one a line.
package jsonl

import (
	"bufio"
	"errors"
	"io"

	"perch/persist"
)

// maxLine is the longest line that is read. Only a tool's input or output is longer.
const maxLine = 256 << 10

// Scan visits the complete lines of a file from offset on, until visit returns false. It returns the offset after the last.
func Scan(path string, offset int64, visit func(line []byte) bool) (int64, error) {
	file, err := persist.Open(path)
	if err != nil {
		return offset, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == offset {
		return offset, err
	}
	if info.Size() < offset { // it was replaced
		offset = 0
	}
	left := info.Size() - offset
	reader := bufio.NewReaderSize(io.NewSectionReader(file, offset, left), int(min(left+1, maxLine)))
	for skipped := int64(0); ; {
		line, err := reader.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			skipped += int64(len(line))
			continue
		case errors.Is(err, io.EOF):
			return offset, nil
		case err != nil:
			return offset, err
		}
		offset += skipped + int64(len(line))
		if skipped == 0 && !visit(line) {
			return offset, nil
		}
		skipped = 0
	}
}
