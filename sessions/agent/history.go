package agent

import (
	"maps"
	"slices"

	"perch/persist"
)

// maxHistory bounds what is saved and read again at each start.
const maxHistory = 200

// History remembers which conversations each session has been through, so that
// its tokens add up across /clear and restarts. It is safe for concurrent use.
type History struct{ table persist.Table[history] }

type history struct {
	Sessions map[string][]string `json:"sessions"`
}

// NewHistory returns the history at path, empty until Load.
func NewHistory(path string) *History {
	h := &History{}
	h.table.File = persist.File[history]{Path: path, Version: 1}
	h.table.Merge = func(saved, edited history) history {
		for session, conversations := range edited.Sessions {
			for _, conversation := range conversations {
				saved = saved.with(session, conversation)
			}
		}
		return saved
	}
	return h
}

// File is the file, to be watched.
func (h *History) File() persist.Watched { return &h.table }

// Load reads the file, and forgets the sessions that are not known. The file's Fault tells if it could not be read.
func (h *History) Load(known func(session string) bool) {
	_ = h.table.Load()
	h.table.Edit(func(before history) history {
		kept := maps.Clone(before.Sessions)
		maps.DeleteFunc(kept, func(session string, _ []string) bool { return !known(session) })
		return history{kept}
	})
}

// Enter notes a session's present conversation, if that is known, and returns all of
// them with the present one last. It does so even if the history cannot be saved yet.
func (h *History) Enter(session, conversation string) ([]string, error) {
	h.table.Edit(func(before history) history { return before.with(session, conversation) })
	err := h.table.Flush()
	return h.table.Current().Get().Sessions[session], err
}

func (h history) with(session, conversation string) history {
	past := h.Sessions[session]
	if conversation == "" || len(past) > 0 && past[len(past)-1] == conversation {
		return h
	}
	others := slices.DeleteFunc(slices.Clone(past), func(id string) bool { return id == conversation })
	sessions := make(map[string][]string, len(h.Sessions)+1)
	maps.Copy(sessions, h.Sessions)
	sessions[session] = append(others[max(len(others)-maxHistory+1, 0):], conversation)
	return history{sessions}
}
