package kit

// Async runs slow work off the UI thread, and then on it the function that the work returns.
type Async func(work func() (then func()))

// InBackground is the Async of a running app.
func InBackground(work func() (then func())) { go func() { Do(work()) }() }
