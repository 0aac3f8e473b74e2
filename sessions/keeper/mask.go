package keeper

import (
	"os"
	"path/filepath"
	"slices"
	"unicode"
	"unicode/utf8"

	"perch/internal/base/environ"
)

// secretPart is how much of a secret in a row is masked, so that one which was cut short or interrupted is too.
const secretPart = 12

// masker stars out secrets, which a program may have printed and which must not reach the disk.
// It goes by the text that a reader sees: colours, line breaks and borders may come anywhere in a secret.
type masker struct {
	parts   map[string]bool
	lengths []int
}

// newMasker masks any run of up to part bytes from one of env's secrets.
func newMasker(env []string, part int) masker {
	m := masker{parts: map[string]bool{}}
	for _, secret := range environ.Secrets(env) {
		if _, err := os.Stat(secret); err == nil && filepath.IsAbs(secret) {
			continue // it only says where a secret is, and begins as the user's other paths do
		}
		text, _, _ := readable([]byte(secret))
		length := min(len(text), part)
		for i := 0; length > 0 && i+length <= len(text); i++ {
			m.parts[string(text[i:i+length])] = true
		}
		if length > 0 && !slices.Contains(m.lengths, length) {
			m.lengths = append(m.lengths, length)
		}
	}
	return m
}

func (m masker) text(text string) string { return string(m.stream([]byte(text))) }

// stream masks terminal output in place.
func (m masker) stream(output []byte) []byte {
	if len(m.parts) == 0 {
		return output
	}
	text, offsets, strings := readable(output)
	for _, length := range m.lengths {
		for i := 0; i+length <= len(text); i++ {
			if m.parts[string(text[i:i+length])] {
				for _, offset := range offsets[i : i+length] {
					output[offset] = '*'
				}
			}
		}
	}
	for _, body := range strings {
		m.stream(body)
	}
	return output
}

// readable returns the text in output with each byte's offset, less blank space and borders.
// The bodies of its control strings, such as titles and links, come apart.
func readable(output []byte) (text []byte, offsets []int, strings [][]byte) {
	const esc, bell = 0x1b, 0x07
	// until returns the offset of the first byte from i on that is wanted, or the end.
	until := func(i int, wanted func(byte) bool) int {
		for i < len(output) && !wanted(output[i]) {
			i++
		}
		return i
	}
	for i := 0; i < len(output); {
		r, size := utf8.DecodeRune(output[i:])
		switch {
		case r != esc || i+1 == len(output):
			border := r >= '─' && r <= '▟'
			for j := i; j < i+size && !border && !unicode.IsSpace(r) && !unicode.IsControl(r); j++ {
				text, offsets = append(text, output[j]), append(offsets, j)
			}
			i += size
		case output[i+1] == '[':
			i = until(i+2, func(b byte) bool { return b >= '@' }) + 1
		case slices.Contains([]byte("]P_^X"), output[i+1]):
			end := until(i+2, func(b byte) bool { return b == esc || b == bell })
			strings, i = append(strings, output[i+2:end]), end
		default:
			i = until(i+1, func(b byte) bool { return b >= '0' }) + 1
		}
	}
	return text, offsets, strings
}
