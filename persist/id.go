package persist

import (
	"crypto/rand"
	"strings"
)

// NewID returns a random name, of lower-case letters and digits, for something that is
// saved. It begins with a letter, so that it never reads as a number.
func NewID(length int) string {
	for {
		if id := strings.ToLower(rand.Text()[:length]); id[0] >= 'a' {
			return id
		}
	}
}
