package transcript

import (
	"maps"
	"slices"

	"perch/persist"
)

// maxHistory bounds what is saved and read again at each start.
const maxHistory = 200

// History remembers which conversations each session has been through, so that
// its tokens add up across /clear and restarts. It is not safe for concurrent use.
type History struct {
	file    persist.File[history]
	content history
}

type history struct {
	Sessions map[string][]string `json:"sessions"`
}

// OpenHistory loads the history at path, and forgets all but the sessions named.
// The History works even with an error.
func OpenHistory(path string, sessions []string) (*History, error) {
	file := persist.File[history]{Path: path, Version: 1}
	content, err := file.Load()
	if content.Sessions == nil {
		content.Sessions = map[string][]string{}
	}
	maps.DeleteFunc(content.Sessions, func(id string, _ []string) bool { return !slices.Contains(sessions, id) })
	return &History{file: file, content: content}, err
}

// Enter notes a session's present conversation, if that is known, and returns all of
// them with the present one last. It does so even if the history cannot be saved.
func (h *History) Enter(session, conversation string) ([]string, error) {
	past := h.content.Sessions[session]
	if conversation == "" || len(past) > 0 && past[len(past)-1] == conversation {
		return past, nil
	}
	others := slices.DeleteFunc(slices.Clone(past), func(id string) bool { return id == conversation })
	h.content.Sessions[session] = append(others[max(len(others)-maxHistory+1, 0):], conversation)
	return h.content.Sessions[session], h.file.Save(h.content)
}
