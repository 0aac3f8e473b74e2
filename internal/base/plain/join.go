package plain

import (
	"slices"
	"strings"
)

// Join puts a dot between the parts that are not empty.
func Join(facts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return fact == "" }), " · ")
}
