package workspace

import "encoding/json"

// tableJSON is as much of a Table as says which workspace a session is in.
type tableJSON struct {
	List    []Workspace       `json:"list"`
	Folders []string          `json:"folders"`
	Members map[string]member `json:"members"`
}

// MarshalJSON leaves out the read errors, which only the machine that has the files acts on.
func (t Table) MarshalJSON() ([]byte, error) {
	return json.Marshal(tableJSON{t.list, t.folders, t.members})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Table) UnmarshalJSON(data []byte) error {
	var read tableJSON
	err := json.Unmarshal(data, &read)
	*t = Table{list: read.List, folders: read.Folders, members: read.Members}
	return err
}
