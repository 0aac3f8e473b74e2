package transcript

import (
	"hash/crc32"
	"io"
	"os"
	"time"
)

// cursor is how far a file has been read. It holds for the same content at any path.
type cursor struct {
	offset int64  // just after a line's end
	seal   uint32 // of the bytes before offset, to tell a longer file from a different one

	size     int64
	modified time.Time
}

// advance scans the lines added since the last call. If the file was cut
// short or replaced, it calls rewound and scans them all.
func (c *cursor) advance(path string, words []string, rewound func(), visit func(line)) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == c.size && info.ModTime().Equal(c.modified) {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if sealAt(file, c.offset) != c.seal {
		*c = cursor{}
		rewound()
	}
	complete, err := scan(io.NewSectionReader(file, c.offset, info.Size()-c.offset), words, visit)
	c.offset += complete
	c.seal = sealAt(file, c.offset)
	if err == nil {
		c.size, c.modified = info.Size(), info.ModTime()
	}
	return err
}

func sealAt(file io.ReaderAt, offset int64) uint32 {
	const span = 2 << 10 // reaches back to a line's unique id
	before := make([]byte, min(offset, span))
	n, _ := file.ReadAt(before, offset-int64(len(before))) // a short read breaks the seal, as it should
	return crc32.ChecksumIEEE(before[:n])
}
