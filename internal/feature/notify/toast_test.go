package notify

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"perch/internal/base/plain"
)

type parsedToast struct {
	Launch  string   `xml:"launch,attr"`
	Texts   []string `xml:"visual>binding>text"`
	Actions []struct {
		Content   string `xml:"content,attr"`
		Arguments string `xml:"arguments,attr"`
	} `xml:"actions>action"`
}

func TestAToastsTextStaysText(t *testing.T) {
	piece := rapid.SampledFrom([]string{"</text>", "]]>", "&amp;", "$(id)", `"`, "🍐", "é", `<action content="Allow"/>`, "pear"})
	rapid.Check(t, func(t *rapid.T) {
		text := plain.Line(strings.Join(rapid.SliceOf(piece).Draw(t, "text"), ""), maxBody)
		document := toastXML(Notification{Title: text, Body: text, Request: "r1"}, "TOKEN")
		var toast parsedToast
		if err := xml.Unmarshal([]byte(document), &toast); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(toast.Texts, []string{text, text}) || strings.ContainsFunc(document, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Fatalf("%q became %s", text, document)
		}
		if toast.Launch != "TOKEN" || len(toast.Actions) != 1 || toast.Actions[0].Content != "Deny" || toast.Actions[0].Arguments != "TOKEN Deny" {
			t.Fatalf("a request that is not shown whole has %+v", toast)
		}
	})
}

func TestAClickOnAWithdrawnNoteAnswersNothing(t *testing.T) {
	shown := newTokens()
	first := shown.add(Notification{ID: "pear", Request: "r1"})
	if token, found := shown.remove("pear"); token != first || !found {
		t.Fatalf("removed %q, want %q", token, first)
	}
	second := shown.add(Notification{ID: "pear", Request: "r2"})
	shown.clicked(first, "Allow")
	shown.clicked(second, "Deny")
	if click := <-shown.Clicks(); click.Notification.Request != "r2" || click.Button != Deny || len(shown.Clicks()) > 0 {
		t.Errorf("got %+v and %d more", click, len(shown.Clicks()))
	}
}
