package kit

// Aside runs slow work off the UI thread, and then on it the function that the work returns.
type Aside func(work func() (then func()))

// InBackground is the Aside of a running app.
func InBackground(work func() (then func())) { go func() { Do(work()) }() }
