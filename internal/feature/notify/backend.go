package notify

const appName = "Perch"

// Backend is where notifications appear. Show and Withdraw are called from one
// goroutine and may block for any length of time.
type Backend interface {
	// Show puts up a note, in place of any with the same ID.
	Show(Notification) error
	// Withdraw takes down the note with that ID, if it is still up.
	Withdraw(id string) error
	// Clicks delivers what the user clicks.
	Clicks() <-chan Click
	// Close releases the backend without waiting for a call in progress.
	Close()
}
