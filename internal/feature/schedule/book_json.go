package schedule

import (
	"encoding/json"
	"time"
)

// bookJSON is as much of a Book as is shown.
type bookJSON struct {
	Records map[Job]Record `json:"records"`
	// Offset is the zone's at present, in seconds east of UTC.
	Offset int `json:"offset"`
}

// MarshalJSON leaves out the rules, which each prompt has as text.
func (b Book) MarshalJSON() ([]byte, error) {
	written := bookJSON{Records: b.Records}
	if b.Zone != nil {
		_, written.Offset = time.Now().In(b.Zone).Zone()
	}
	return json.Marshal(written)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (b *Book) UnmarshalJSON(data []byte) error {
	var read bookJSON
	err := json.Unmarshal(data, &read)
	*b = Book{Records: read.Records, Zone: time.FixedZone("", read.Offset)}
	return err
}
