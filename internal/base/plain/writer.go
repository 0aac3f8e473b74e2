package plain

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// Writer passes text on to a terminal, with control characters spelled out as
// ‹U+XXXX›. Line ends and tabs stay. No character may be split between two writes.
type Writer struct {
	// Raw is for output that must arrive exactly.
	Raw io.Writer
}

func (w Writer) Write(text []byte) (int, error) {
	return replaceControls(w.Raw, text, func(r rune) string { return fmt.Sprintf("‹%U›", r) })
}

// JSON returns a writer for JSON text to out. It escapes the control characters that an encoder
// leaves in strings, so that the values are exact and a terminal obeys none of them.
func JSON(out io.Writer) io.Writer {
	if w, ok := out.(Writer); ok {
		out = w.Raw
	}
	return jsonWriter{out}
}

type jsonWriter struct{ out io.Writer }

func (w jsonWriter) Write(text []byte) (int, error) {
	return replaceControls(w.out, text, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func replaceControls(out io.Writer, text []byte, spell func(rune) string) (int, error) {
	safe := make([]byte, 0, len(text))
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == utf8.RuneError && size == 1 {
			r = rune(rest[0]) // as a terminal that is not in UTF-8 takes it
		}
		if r == '\n' || r == '\t' || bytes.HasPrefix(rest, []byte("\r\n")) || !unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			safe = append(safe, rest[:size]...)
		} else {
			safe = append(safe, spell(r)...)
		}
		rest = rest[size:]
	}
	if _, err := out.Write(safe); err != nil {
		return 0, err
	}
	return len(text), nil
}
