package palette

import (
	"context"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/sessions/search"
	"perch/ui/kit"
)

func (w *world) ShowHit(hit search.Hit) { w.done = append(w.done, "show "+hit.Snippet) }

func TestPlacesFollowTheCommandsAndKeepTheMarkAsMoreCome(t *testing.T) {
	p, w := newPalette(t)
	var asked []context.Context
	var show func(said)
	s := newSheet(test.NewCanvas(), func(query string) kit.Commands { return p.search(Origin{}, query) }, func(ctx context.Context, _ string, f func(said)) {
		asked, show = append(asked, ctx), f
	}, false)
	s.dismiss = func() {}
	s.Resize(fyne.NewSize(sheetWidth, 400))
	for _, query := range []string{"c", "cell", "cellar"} {
		s.field.SetText(query)
	}
	if len(asked) != 2 || asked[0].Err() == nil || asked[1].Err() != nil {
		t.Fatalf("the searches are %v, want one ended and one running", asked)
	}

	older, newer := search.Hit{Snippet: "in the cellar", Match: "cellar"}, search.Hit{Snippet: "cellar door"}
	show(p.said(search.Results{Hits: []search.Hit{older}, Percent: 40}))
	s.typedKey(fyne.KeyUp)
	if _, count := s.footer(); count != "Searching conversations… 40% · 2 of 2" || s.lines[1].match.String() != "cellar" {
		t.Errorf("the count is %q, and the match %q", count, s.lines[1].match)
	}
	show(p.said(search.Results{Hits: []search.Hit{newer, older}, Done: true}))
	s.typedKey(fyne.KeyReturn)
	if len(w.done) != 1 || w.done[0] != "show in the cellar" {
		t.Fatalf("did %q", w.done)
	}

	s.field.SetText("quince")
	s.typedKey(fyne.KeyReturn)
	show(p.said(search.Results{Percent: 10}))
	show(p.said(search.Results{Hits: []search.Hit{{Snippet: "a quince"}}, Percent: 20}))
	if len(w.done) != 2 || w.done[1] != "show a quince" {
		t.Errorf("with an early Enter, did %q", w.done)
	}
}
