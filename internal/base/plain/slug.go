package plain

import (
	"strings"
	"unicode"
)

// Slug returns the words of text joined by hyphens, in at most limit characters: a name
// that any file system, git and a shell take as it is. It is empty if text has no words.
func Slug(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	name := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(name[:min(len(name), limit)]), "-")
}
