package app

import (
	"slices"
	"testing"

	"perch/internal/tool/gh"
	"perch/sessions/launch"
)

func TestNothingOfAWorkspacesAccountIsInherited(t *testing.T) {
	own := launch.Env{"HOME=/home/pat", "EDITOR=vi"}
	for _, access := range []gh.Access{
		{Account: gh.Account{Login: "ada"}, Token: "made-up", ForceHeader: true},
		{Account: gh.Account{Login: "cy", Host: "git.example.com"}},
	} {
		if got := launch.Env(access.Environ(own)).With("PERCH_SESSION=abc", "BROWSER=perch").Own(); !slices.Equal(got, own) {
			t.Errorf("got %q", got)
		}
	}
}
