package match

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAPhraseIsFoundAsAReaderWouldFindIt(t *testing.T) {
	for _, c := range []struct{ phrase, text, want string }{
		{"ORDERS", "drop the orders table", "orders"},
		{"заказов", "Таблица ЗАКАЗОВ", "ЗАКАЗОВ"},
		{"ΟΔΟΣ", "μια οδός", "οδός"},
		{"STRASSE", "die Straße", "Straße"},
		{"istanbul", "İSTANBUL", "İSTANBUL"},
		{"café", "un cafe\u0301 noir", "cafe"},
		{"説明", "帳簿を説明する", "説明"},
		{"주문", "주문을 삭제", "주문"},
		{"abc", "ＡＢＣ", "ＡＢＣ"},
		{"don't", "I don’t", "don’t"},
		{"go ahead", "Go\n  **ahead**?", "Go\n  **ahead"},
		{"in money.round", "lives in `money.Round`.", "in `money.Round"},
		{"שלום", "שָׁלוֹם", "שָׁלוֹם"},
		{"كتاب", "هذا كِتَاب", "كِتَاب"},
		{"میخواهم", "می\u200cخواهم", "می\u200cخواهم"},
		{"database", "data\u00adbase", "data\u00adbase"},
		{"⚠ stop", "⚠\ufe0f stop", "⚠\ufe0f stop"},
		{`"done"`, "it is “done”", "“done”"},
		{"か", "が", ""},
		{"कि", "का", ""},
		{"**", "**", ""},
	} {
		var got string
		for _, span := range Phrase(c.phrase).In(c.text) {
			got += c.text[span.From:span.To]
		}
		if got != c.want {
			t.Errorf("%q in %q finds %q, want %q", c.phrase, c.text, got, c.want)
		}
	}
}

func TestQuotesMakeAPhrase(t *testing.T) {
	if got, want := Terms(`Drop "the  Orders" * "half`), []Term{"the orders", "drop", "half"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyPartOfATextIsFoundInIt(t *testing.T) {
	letters := rapid.OneOf(rapid.Rune(), rapid.SampledFrom([]rune("aAß… \n\t*`é\u0301ﬁ")))
	rapid.Check(t, func(t *rapid.T) {
		part := func(name string) string { return rapid.StringOf(letters).Draw(t, name) }
		middle := part("middle")
		text, term := part("before")+middle+part("after")+"\xff", Phrase(middle)
		if strings.ContainsAny(string(AppendFolded(nil, text)), "\t\n") {
			t.Fatal("the folded text has a tab or a line feed")
		}
		spans, end := term.In(text), 0
		if (len(spans) == 0) != (term == "") {
			t.Fatalf("%q is found %d times", term, len(spans))
		}
		for _, span := range spans {
			if span.From < end || !strings.Contains(string(Phrase(text[span.From:span.To])), string(term)) {
				t.Fatalf("%q is not at %v", term, span)
			}
			end = span.To
		}
	})
}
