package terminal

import (
	"strings"
	"unicode"
)

// quotePaths writes paths as words of a command line on the system goos, each followed
// by a space. Paths with control characters are left out: a paste cannot carry them.
func quotePaths(paths []string, goos string) string {
	var line strings.Builder
	for _, path := range paths {
		if !strings.ContainsFunc(path, unicode.IsControl) {
			line.WriteString(quotePath(path, goos) + " ")
		}
	}
	return line.String()
}

// quotePath prefers backslashes to quotes, as Claude Code attaches several images only in that form.
func quotePath(path, goos string) string {
	special := func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+:@", r)
	}
	if goos == "windows" {
		if strings.ContainsFunc(strings.ReplaceAll(path, `\`, ""), special) {
			return `"` + path + `"`
		}
		return path
	}
	var word strings.Builder
	for _, r := range path {
		if special(r) {
			word.WriteByte('\\')
		}
		word.WriteRune(r)
	}
	return word.String()
}
