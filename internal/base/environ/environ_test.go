package environ

import (
	"slices"
	"testing"
)

func TestSecretsIncludeATokenThatGitIsGivenAsAHeader(t *testing.T) {
	got := Secrets([]string{
		"GH_TOKEN=made-up-token", "MAX_TOKENS=100", "EDITOR=/usr/bin/vim",
		"GIT_CONFIG_PARAMETERS='http.https://h/.extraHeader=Authorization: Basic eC1hY2Nlc3M=' 'a=b'",
	})
	if want := []string{"made-up-token", "eC1hY2Nlc3M="}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
