package sessions

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"perch/persist"
)

// listFile is a file of sessions. It is written only once its own have joined the list.
type listFile struct {
	persist.Table[saved]
	joined bool
}

// load returns the sessions of the files that can be read for the first time.
func (m *Manager) load() (found saved, warning error) {
	var unknown error
	for _, file := range []*listFile{&m.file, &m.interim} {
		if file.joined {
			continue
		}
		err := file.Load()
		if !file.Loaded() {
			unknown = cmp.Or(unknown, err)
			continue
		}
		content := file.Current().Get()
		found.Sessions, found.Closed = append(found.Sessions, content.Sessions...), append(found.Closed, content.Closed...)
		file.joined, warning = true, errors.Join(warning, err)
	}
	m.stillUnknown = unknown
	m.onDisk.Sessions = append(m.onDisk.Sessions, found.Sessions...)
	return found, warning
}

// save writes the list, and publishes how that went.
func (m *Manager) save() error {
	m.saving.Lock()
	defer m.saving.Unlock()
	content := m.content()
	err := m.write(content)
	if err == nil {
		m.onDisk = content
		m.clearMarks()
	} else {
		m.markEnded(content)
	}
	if err != nil && m.saveError.Get() == nil {
		m.config.Log.Error("session list not saved", "error", err)
	}
	if err != nil || m.saveError.Get() != nil {
		m.saveError.Set(err)
	}
	return err
}

func (m *Manager) write(content saved) error {
	file := &m.file
	if !file.joined {
		file = &m.interim
	}
	if !file.joined {
		return m.stillUnknown
	}
	file.Edit(func(saved) saved { return content })
	if err := file.Flush(); err != nil || file == &m.interim || !m.interim.joined {
		return err
	}
	return removeAll(m.interim.Path()+".bak", m.interim.Path())
}

func (m *Manager) content() saved {
	m.mu.Lock()
	defer m.mu.Unlock()
	content := saved{Sessions: []record{}, Closed: slices.Clone(m.closed)}
	for _, e := range m.entries {
		content.Sessions = append(content.Sessions, e.record)
	}
	return content
}

// notSaved words the failure to save what has happened all the same.
func notSaved(done string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s, but that was not saved: %w", done, err)
}

// A mark is an empty file, which a full disk still takes. It says what the list
// could not: that a session was closed or has finished, and must not be run again.
type mark string

const (
	closedMark   mark = ".closed"
	finishedMark mark = ".finished"
)

func (m *Manager) markPath(id ID, kind mark) string {
	return filepath.Join(m.config.Home.State, "keepers", string(id)+string(kind))
}

func (m *Manager) markEnded(content saved) {
	var paths []string
	for _, r := range m.onDisk.Sessions {
		i := slices.IndexFunc(content.Sessions, func(now record) bool { return now.ID == r.ID })
		switch {
		case i < 0:
			paths = append(paths, m.markPath(r.ID, closedMark))
		case r.Intent == intentRunning && content.Sessions[i].Intent == intentExited && !content.Sessions[i].CutOff:
			paths = append(paths, m.markPath(r.ID, finishedMark))
		}
	}
	for _, path := range paths {
		if !slices.Contains(m.marks, path) && os.WriteFile(path, nil, 0o600) == nil { // the failure to save is reported already
			m.marks = append(m.marks, path)
		}
	}
}

// marked reports whether an earlier app left a mark, which goes at the next save. The caller holds m.saving.
func (m *Manager) marked(id ID, kind mark) bool {
	path := m.markPath(id, kind)
	if _, err := os.Lstat(path); err != nil {
		return false
	}
	m.marks = append(m.marks, path)
	return true
}

func (m *Manager) clearMarks() {
	if removeAll(m.marks...) == nil {
		m.marks = nil
	}
}

func removeAll(paths ...string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
