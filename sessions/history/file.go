// Package history reads a conversation from any agent's transcript, a page at a time.
//
// A page costs the same wherever it is in a file of any size. A damaged line is passed over,
// memory does not grow with the size of a line, and no transcript is ever written.
package history

import (
	"bufio"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"

	"perch/internal/base/jsonclip"
	"perch/sessions/agent"
)

const (
	minBuffer, maxBuffer = 8 << 10, 256 << 10
	// maxString is where a prompt, a reply or a picture is cut.
	maxString = 1 << 20
)

// File is an open transcript, or several in a row, as long as they were when it was opened.
type File struct {
	content joined
	format  agent.Transcripts
}

// Open opens transcripts, oldest first. The File must be closed.
func Open(format agent.Transcripts, paths ...string) (*File, error) {
	f := &File{format: format}
	for _, path := range paths {
		if err := f.content.add(path); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
}

// Close closes the file.
func (f *File) Close() error { return f.content.close() }

// LastStart is the offset at which the last of the transcripts starts.
func (f *File) LastStart() int64 {
	if seams := f.content.seams; len(seams) > 0 {
		return seams[len(seams)-1] + 1
	}
	return 0
}

// Size is in bytes.
func (f *File) Size() int64 { return f.content.size }

// Checksum is of the bytes just before offset. It tells a file that has grown from one that was rewritten.
func (f *File) Checksum(offset int64) uint32 {
	const span = 2 << 10 // reaches back to a line's unique id
	before := make([]byte, min(offset, span))
	n, _ := f.content.ReadAt(before, offset-int64(len(before))) // a short read changes the checksum, as it should
	return crc32.ChecksumIEEE(before[:n])
}

// Lines visits the lines that start in a range of bytes, so that any ranges which adjoin have each line once.
// It returns the end of the range, or else the start of a last line that is still being written.
func (f *File) Lines(from, to int64, visit func(offset int64, line []byte)) (end int64, err error) {
	at := max(from-1, 0)
	reader := bufio.NewReaderSize(io.NewSectionReader(&f.content, at, f.Size()-at), int(min(max(to-at, minBuffer), maxBuffer)))
	for within := from > 0; within && at < to; {
		piece, err := reader.ReadSlice('\n')
		at, within = at+int64(len(piece)), errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !within {
			return to, unlessEOF(err)
		}
	}
	clipper := jsonclip.Clipper{Limits: jsonclip.Limits{String: maxString, Member: 2 * maxString, Total: 16 * maxString}}
	for at < to {
		line, length, err := readLine(reader, &clipper)
		if unlessEOF(err) != nil || err != nil && !json.Valid(line) {
			return at, unlessEOF(err)
		}
		visit(at, line)
		at += length
	}
	return to, nil
}

// readLine clips a line that does not fit in the reader's buffer.
func readLine(reader *bufio.Reader, clipper *jsonclip.Clipper) (line []byte, length int64, err error) {
	clipper.Reset()
	for {
		piece, err := reader.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if length == 0 && !more {
			return piece, int64(len(piece)), err
		}
		_, _ = clipper.Write(piece) // a line that is still too large does not decode
		length += int64(len(piece))
		if !more {
			return clipper.Bytes(), length, err
		}
	}
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
