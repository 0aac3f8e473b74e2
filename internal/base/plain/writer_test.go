package plain

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func TestAWriterSpellsOutWhatATerminalWouldObey(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b]0;b\a\n":        "a‹U+001B›]0;b‹U+0007›\n",
		"a\rb\u009b\x9b":       "a‹U+000D›b‹U+009B›‹U+009B›",
		"a\u202eb\x7f":         "a‹U+202E›b‹U+007F›",
		"林\t👩‍🌾\u00a0\xe9\r\n": "林\t👩‍🌾\u00a0\xe9\r\n",
	} {
		var out strings.Builder
		if n, err := io.WriteString(Writer{Raw: &out}, text); out.String() != want || n != len(text) || err != nil {
			t.Errorf("%q became %q: %d, %v", text, out.String(), n, err)
		}
	}
}

func TestJSONIsExactAndHasNothingToObey(t *testing.T) {
	const text = "a\x1b\u009b\x7f\u202e林"
	var out strings.Builder
	var back string
	if err := json.NewEncoder(JSON(Writer{Raw: &out})).Encode(text); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != text || strings.ContainsAny(out.String(), "\x1b\u009b\x7f\u202e") {
		t.Errorf("%q reads as %q, %v", out.String(), back, err)
	}
}
