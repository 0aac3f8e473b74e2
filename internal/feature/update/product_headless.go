//go:build headless

package update

// A headless build updates to another, as its machine may lack what windows need.
const product = "perch-headless"
