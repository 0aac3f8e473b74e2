package gh

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Error is one of the errors in a GraphQL reply. The reply may have data too, with null where Path leads.
type Error struct {
	Type, Message string
	Path          []json.RawMessage // names and indexes
}

// Errors are those of one reply.
type Errors []Error

// Under returns the errors about the field at path, whose steps are separated by dots,
// or about a part of it. Their paths then start from there. An error that has no path
// could be about anything.
func (all Errors) Under(path string) (found Errors) {
	steps := strings.Split(path, ".")
	same := func(got json.RawMessage, want string) bool { return strings.Trim(string(got), `"`) == want }
	for _, e := range all {
		if n := min(len(steps), len(e.Path)); slices.EqualFunc(e.Path[:n], steps[:n], same) {
			e.Path = e.Path[n:]
			found = append(found, e)
		}
	}
	return found
}

// InNode is Under for item i of a connection.
func (all Errors) InNode(i int) Errors { return all.Under(fmt.Sprint("nodes.", i)) }

// Hide reports whether a null at path may stand for a value that GitHub did not give.
func (all Errors) Hide(path string) bool { return len(all.Under(path)) > 0 }
