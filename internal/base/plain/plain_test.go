package plain

import "testing"

func TestLineIsShortAndPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"  two\r\n\tlines ":    "two lines",
		"\x1b[2Jrm\u202e -rf":  "[2Jrm -rf",
		" a":                   "a",
		"a  b ":                "a b",
		"del\x7f":              "del",
		"exactly10!":           "exactly10!",
		"eleven long":          "eleven lo…",
		"日本語日本語日本語日本語":         "日本語日本語日本語…",
		"bad\xffbyte\u0085end": "bad\ufffdbyte …",
	} {
		if got := Line(text, 10); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}
