package keeper

// Output is the next piece of a session's attach stream. Exactly one of its
// three forms is set.
type Output struct {
	// Fresh asks for a new, empty emulator of Size. The Data that follows rebuilds
	// the session. It comes first, and again if the viewer fell too far behind.
	Fresh bool
	// Length, with Fresh, is how much of the Data that takes. An older keeper does not say.
	Length int
	// Size, when not zero and not Fresh, is a resize at this point of the stream.
	Size Size
	// Data is for the emulator, and valid until the next Read.
	Data []byte
}

// freshStart is the payload of frameFresh.
type freshStart struct {
	Size
	Length int `json:"length"`
}

// Size is a terminal's size in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}
