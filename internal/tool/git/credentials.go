package git

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"perch/persist"
)

// BypassesHelpers reports whether git in dir might sign in to host without asking
// any credential helper: from a netrc file, or with a name written into a URL.
func (p Program) BypassesHelpers(ctx context.Context, dir, home, host string) bool {
	for _, name := range []string{".netrc", "_netrc"} {
		netrc, _ := persist.ReadFile(filepath.Join(home, name), 1<<20) // curl can read no more than we can
		if words := strings.Fields(strings.ToLower(string(netrc))); slices.Contains(words, "default") ||
			slices.ContainsFunc(words, func(word string) bool { return strings.Trim(word, `"`) == strings.Split(host, ":")[0] }) {
			return true
		}
	}
	urls, err := p.at(dir).run(ctx, "config", "--get-regexp", `^(url|remote|submodule)\.`)
	if err != nil {
		return !foundNothing(err)
	}
	return regexp.MustCompile(`(?i)https://[^/\s]*@` + regexp.QuoteMeta(host)).MatchString(urls)
}
