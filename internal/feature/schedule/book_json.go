package schedule

import (
	"encoding/json"
	"time"
)

// bookJSON is as much of a Snapshot as is shown.
type bookJSON struct {
	Records map[Job]Record `json:"records"`
	// Offset is the zone's at present, in seconds east of UTC.
	Offset int `json:"offset"`
}

// MarshalJSON leaves out the rules, which each prompt has as text.
func (b Snapshot) MarshalJSON() ([]byte, error) {
	written := bookJSON{Records: b.Records}
	if b.Zone != nil {
		_, written.Offset = time.Now().In(b.Zone).Zone()
	}
	return json.Marshal(written)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (b *Snapshot) UnmarshalJSON(data []byte) error {
	var read bookJSON
	err := json.Unmarshal(data, &read)
	*b = Snapshot{Records: read.Records, Zone: time.FixedZone("", read.Offset)}
	return err
}
