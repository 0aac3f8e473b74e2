package transcript

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/agent/jsonl"
)

const (
	maxPast  = 50
	maxTitle = 120
	// endSize is how much of each end of a transcript is searched for a title.
	// Claude repeats its titles as the file grows.
	endSize = 128 << 10
)

// Past returns the newest conversations held in dir, newest first, other than those with the ids in except.
func Past(claudeHome, dir string, except []string) ([]agent.Conversation, error) {
	folder := ProjectFolder(claudeHome, dir)
	files, err := newestFirst(folder)
	if err != nil {
		return nil, err
	}
	var past []agent.Conversation
	for _, file := range files {
		id := strings.TrimSuffix(file.Name(), extension)
		if slices.Contains(except, id) {
			continue
		}
		if title, ok := titleOf(filepath.Join(folder, file.Name()), file.Size()); ok {
			past = append(past, agent.Conversation{ID: id, Title: title, At: file.ModTime()})
		}
		if len(past) == maxPast {
			break
		}
	}
	return past, nil
}

// ProjectFolder returns where Claude Code keeps the conversations held in dir. It counts characters in UTF-16.
func ProjectFolder(claudeHome, dir string) string {
	const maxName = 200
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	var (
		name []byte
		hash int32
	)
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if isAlphanumeric(rune(unit)) {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) > maxName {
		name = strconv.AppendInt(append(name[:maxName], '-'), max(int64(hash), -int64(hash)), 36)
	}
	return filepath.Join(claudeHome, "projects", string(name))
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func newestFirst(folder string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !isTranscript(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, nil
}

// isTranscript accepts only a UUID for a name, as it goes on Claude's command line.
func isTranscript(name string) bool {
	const uuidLength = 36
	id, ok := strings.CutSuffix(name, extension)
	return ok && len(id) == uuidLength && id[0] != '-' && strings.Trim(id, "0123456789abcdefABCDEF-") == ""
}

// titleOf reports false for a conversation in which nothing was said, such as /clear leaves.
func titleOf(path string, size int64) (string, bool) {
	file, err := persist.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	var t titles
	for _, from := range slices.Compact([]int64{0, max(size-endSize, 0)}) {
		// What can be read is enough. A line that is cut at its start does not decode.
		_, _ = jsonl.Scan(io.NewSectionReader(file, from, endSize), brief("Title", "lastPrompt", `"role"`), func(text []byte) bool {
			decoding(t.note)(text)
			return true
		})
	}
	if t.firstPrompt == "" && !t.answered && size <= endSize {
		return "", false
	}
	return cmp.Or(t.custom, t.ai, t.firstPrompt, t.lastPrompt, "Untitled"), true
}

// titles are the names that a conversation could go by.
type titles struct {
	custom, ai, firstPrompt, lastPrompt string
	answered                            bool
}

func (t *titles) note(l line) {
	switch l.Type {
	case "custom-title":
		t.custom = plain.Line(l.CustomTitle, maxTitle)
	case "ai-title":
		t.ai = plain.Line(l.AITitle, maxTitle)
	case "last-prompt":
		t.lastPrompt = cmp.Or(plain.Line(l.LastPrompt, maxTitle), t.lastPrompt)
	case "assistant":
		t.answered = true
	case "user":
		// Commands and Claude's own notices are recorded as the user's, in tags.
		if text := l.Message.Text; t.firstPrompt == "" && !l.Meta && !strings.HasPrefix(text, "<") && !strings.HasPrefix(text, "/") {
			t.firstPrompt = plain.Line(text, maxTitle)
		}
	}
}
