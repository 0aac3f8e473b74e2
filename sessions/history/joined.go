package history

import (
	"errors"
	"io"
	"os"
	"strings"

	"perch/persist"
)

// seam goes between two transcripts. It ends any line that the first left unfinished, and adds an empty one.
const seam = "\n\n"

// joined reads transcripts as if they were one file.
type joined struct {
	files  []*os.File
	pieces []*io.SectionReader
	// seams has the offset of each seam's empty line.
	seams []int64
	size  int64
}

func (j *joined) add(path string) error {
	file, err := persist.Open(path)
	if err != nil {
		return err
	}
	j.files = append(j.files, file)
	size, err := file.Seek(0, io.SeekEnd)
	if len(j.pieces) > 0 {
		j.addPiece(strings.NewReader(seam), int64(len(seam)))
		j.seams = append(j.seams, j.size-1)
	}
	j.addPiece(file, size)
	return err
}

func (j *joined) addPiece(from io.ReaderAt, size int64) {
	j.pieces, j.size = append(j.pieces, io.NewSectionReader(from, 0, size)), j.size+size
}

// ReadAt implements io.ReaderAt.
func (j *joined) ReadAt(p []byte, offset int64) (n int, err error) {
	for _, piece := range j.pieces {
		if offset < piece.Size() && n < len(p) {
			read, err := piece.ReadAt(p[n:n+int(min(int64(len(p)-n), piece.Size()-offset))], offset)
			n, offset = n+read, offset+int64(read)
			if err != nil {
				return n, err
			}
		}
		offset -= piece.Size()
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (j *joined) close() (err error) {
	for _, file := range j.files {
		err = errors.Join(err, file.Close())
	}
	return err
}
