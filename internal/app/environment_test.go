package app

import (
	"slices"
	"testing"

	"perch/internal/github"
	"perch/sessions/launch"
)

func TestNothingOfAWorkspacesAccountIsInherited(t *testing.T) {
	own := launch.Env{"HOME=/home/pat", "EDITOR=vi"}
	for _, access := range []github.Access{
		{Account: github.Account{Login: "ada"}, Token: "made-up", Insist: true},
		{Account: github.Account{Login: "cy", Host: "git.example.com"}},
	} {
		if got := launch.Env(access.Environ(own)).With("PERCH_SESSION=abc", "BROWSER=perch").Own(); !slices.Equal(got, own) {
			t.Errorf("got %q", got)
		}
	}
}
