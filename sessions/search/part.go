package search

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"perch/internal/base/match"
	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/history"
)

const (
	// version changes with the format of a part, and with what is taken from a transcript.
	version  = 4
	maxTitle = 120
	// maxPartText is far more than a part can have, and bounds what a damaged header can ask for.
	maxPartText = 256 << 20
)

// part is the index of one range of a transcript. It is never modified once it is shared.
//
// Its file has this as a line of JSON, then the filter, then the text. The text has a line for each
// prompt and reply: its offset, index and time, a tab, and its words, folded.
type part struct {
	Version int `json:"version"`
	// Stamp is the transcript's when the part was last known to be right.
	Stamp stamp `json:"stamp"`
	// Whole says that the transcript went past the range, and Checksum is the transcript's there.
	Whole    bool   `json:"whole"`
	Checksum uint32 `json:"checksum"`
	// Newest is the latest time in the text, in Unix milliseconds.
	Newest int64 `json:"newest"`
	// Dir and Prompt are the first in the range, and Name and Title the last.
	Dir    string `json:"dir,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	Name   string `json:"name,omitempty"`
	Title  string `json:"title,omitempty"`

	TextSize  int    `json:"text_size"`
	TextCRC   uint32 `json:"text_crc"`
	FilterCRC uint32 `json:"filter_crc"`

	filter filter
	// textAt is where the text starts in the file.
	textAt int64
}

// stamp changes whenever a file does.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // in Unix nanoseconds
}

var errDamaged = errors.New("a file of the search index is damaged")

// buildPart reads size bytes of a transcript.
func buildPart(t *transcript, file *history.File, from, size int64) (p *part, text []byte, err error) {
	p = &part{Version: version, Stamp: t.stamp}
	var aside bool
	if _, err := file.Lines(0, 1, func(_ int64, raw []byte) { aside = t.Format.ParseLine(raw).Aside }); err != nil {
		return nil, nil, err
	}
	end, err := file.Lines(from, min(from+size, file.Size()), func(offset int64, raw []byte) {
		if aside || !t.Format.Searchable(raw) {
			return
		}
		line := t.Format.ParseLine(raw)
		p.Dir = cmp.Or(p.Dir, line.Dir)
		p.Name, p.Title = cmp.Or(plain.Line(line.Name, maxTitle), p.Name), cmp.Or(plain.Line(line.Title, maxTitle), p.Title)
		for i, message := range line.Messages {
			if !message.Said() {
				continue
			}
			if p.Prompt == "" && message.Role == agent.User && !isCommand(message.Text) {
				p.Prompt = plain.Line(message.Text, maxTitle)
			}
			at := t.timeOf(message).UnixMilli()
			p.Newest = max(p.Newest, at)
			text = fmt.Appendf(text, "%d %d %d\t", offset, i, at)
			text = append(match.AppendFolded(text, message.Text), '\n')
		}
	})
	p.Whole, p.Checksum, p.filter = end == from+size, file.Checksum(from+size), newFilter(text)
	p.TextSize, p.TextCRC, p.FilterCRC = len(text), crc32.ChecksumIEEE(text), crc32.ChecksumIEEE(p.filter)
	return p, text, err
}

func isCommand(prompt string) bool { return prompt != "" && (prompt[0] == '/' || prompt[0] == '!') }

// save does not wait for the disk. A part that a crash has torn fails its checksums, and is built again.
func (p *part) save(path string, text []byte) error {
	header, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	p.textAt = int64(len(header) + 1 + len(p.filter))
	return os.WriteFile(path, bytes.Join([][]byte{header, {'\n'}, p.filter, text}, nil), 0o600)
}

// loadPart reads all but the text.
func loadPart(path string) (*part, error) {
	file, err := persist.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, p := bufio.NewReaderSize(file, 8<<10), &part{}
	header, err := reader.ReadSlice('\n')
	if err != nil || json.Unmarshal(header, p) != nil || p.Version != version || p.TextSize < 0 || p.TextSize > maxPartText {
		return nil, errDamaged
	}
	p.filter = make(filter, p.TextSize/8+1)
	p.textAt = int64(len(header) + len(p.filter))
	if _, err := io.ReadFull(reader, p.filter); err != nil || crc32.ChecksumIEEE(p.filter) != p.FilterCRC {
		return nil, errDamaged
	}
	return p, nil
}

// readText reuses buffer.
func (p *part) readText(path string, buffer []byte) ([]byte, error) {
	file, err := persist.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if cap(buffer) < p.TextSize {
		buffer = make([]byte, p.TextSize)
	}
	text := buffer[:p.TextSize]
	if _, err := file.ReadAt(text, p.textAt); err != nil || crc32.ChecksumIEEE(text) != p.TextCRC {
		return nil, errDamaged
	}
	return text, nil
}
