//go:build !headless

package update

// product begins the name of this build's archives.
const product = "perch"
