package jsonl

import (
	"hash/crc32"
	"io"
	"os"
	"time"

	"perch/persist"
)

// Tail reads a transcript as it grows. It stays good if the file moves. The zero Tail starts at the beginning.
type Tail struct {
	// LookBack, if set, is the most that one Read goes through. Older lines are skipped.
	LookBack int64

	offset int64 // of the next byte to read
	// checksum is of the bytes before offset, to tell a longer file from a different one.
	checksum uint32
	size     int64
	modified time.Time
}

// TailFromEnd returns a Tail that reads only what is added to path from now on.
func TailFromEnd(path string) (t Tail) {
	file, err := persist.Open(path)
	if err != nil {
		return t // there is none before the first prompt
	}
	defer file.Close()
	t.offset, _ = file.Seek(0, io.SeekEnd)
	t.checksum = checksumBefore(file, t.offset)
	return t
}

// Read visits the lines added since the last call. If they do not follow on from those
// before, as the file was replaced or is too far ahead, it first calls restarted.
func (t *Tail) Read(path string, f Filter, restarted func(), visit func(line []byte)) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == t.size && info.ModTime().Equal(t.modified) {
		return err
	}
	file, err := persist.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	var earliest int64
	if t.LookBack > 0 {
		earliest = max(0, info.Size()-t.LookBack) // the part of a line that it falls in does not decode
	}
	if t.offset < earliest || checksumBefore(file, t.offset) != t.checksum {
		t.offset = earliest
		restarted()
	}
	complete, err := Scan(io.NewSectionReader(file, t.offset, info.Size()-t.offset), f, func(line []byte) bool { visit(line); return true })
	t.offset += complete
	t.checksum = checksumBefore(file, t.offset)
	if err == nil {
		t.size, t.modified = info.Size(), info.ModTime()
	}
	return err
}

func checksumBefore(file io.ReaderAt, offset int64) uint32 {
	const span = 2 << 10 // reaches back to a line's unique id
	before := make([]byte, min(offset, span))
	n, _ := file.ReadAt(before, offset-int64(len(before))) // a short read changes the checksum, as it should
	return crc32.ChecksumIEEE(before[:n])
}
