package browser

// The browser's names for a page and for a window. Both last only as long as its process.
type (
	targetID string
	windowID int
)
