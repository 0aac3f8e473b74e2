package kit

// Selection is a place to paste from.
type Selection string

// The selections. Primary is the text last selected in any window, which only X11 has.
const (
	Clipboard Selection = "CLIPBOARD"
	Primary   Selection = "PRIMARY"
)

// Copied is what a selection holds: text, an image or neither.
type Copied struct {
	Text string
	PNG  []byte
}
