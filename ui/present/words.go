package present

import (
	"errors"
	"strings"
	"unicode"
)

// SplitWords cuts a line at white space outside quotes. A backslash is an ordinary character, as Windows paths need.
func SplitWords(line string) (words []string, err error) {
	var word strings.Builder
	var quote rune
	begun := false
	for _, r := range line + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '"' || r == '\'':
			quote, begun = r, true
		case !unicode.IsSpace(r):
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("the arguments have a quote that is not closed")
	}
	return words, nil
}

// JoinWords undoes SplitWords.
func JoinWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, `"'`) || strings.ContainsFunc(word, unicode.IsSpace) {
			word = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
