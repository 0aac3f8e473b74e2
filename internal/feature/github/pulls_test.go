package github

import (
	"testing"

	"perch/internal/tool/gh"
)

func TestAPageTellsOnlyOfThePullRequestsThatItWouldList(t *testing.T) {
	repo := gh.NewRepo("github.com", "example", "orchard")
	whole := Page[Pull]{Repo: repo, Items: []Pull{{Number: 9}, {Number: 5}}}
	part, damaged := whole, whole
	part.Next, damaged.Missing = "more", &Error{}
	for _, c := range []struct {
		page        Page[Pull]
		pull        Pull
		open, known bool
	}{
		{whole, Pull{Repo: repo, Number: 2}, false, true},
		{part, Pull{Repo: repo, Number: 5}, true, true},
		{part, Pull{Repo: repo, Number: 7}, false, true},
		{part, Pull{Repo: repo, Number: 2}, false, false},
		{damaged, Pull{Repo: repo, Number: 7}, false, false},
		{whole, Pull{Repo: gh.NewRepo("github.com", "example", "meadow"), Number: 7}, false, false},
	} {
		if open, known := OpenIn(c.page)(c.pull.ID()); open != c.open || known != c.known {
			t.Errorf("%+v: open %t, known %t", c, open, known)
		}
	}
}
