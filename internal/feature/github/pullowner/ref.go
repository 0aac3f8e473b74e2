// Package pullowner knows which session made which pull request, how each one stands,
// and when a prompt is about one that belongs to another session.
package pullowner

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"perch/internal/tool/gh"
)

// Repo names a repository.
type Repo = gh.Repo

// Ref names a pull request. One that was mentioned by number alone has the zero Repo.
type Ref struct {
	Repo   Repo `json:"repo"`
	Number int  `json:"number"`
}

func (r Ref) String() string { return fmt.Sprintf("%s/%s#%d", r.Repo.Owner, r.Repo.Name, r.Number) }

// Mentions returns the pull requests that text names: by address, as owner/name#N,
// or as #N, PR N or pull request N. A number may of course be an issue's.
func Mentions(text string) (refs []Ref) {
	const name, number = `([\w.-]+)`, `(\d{1,9})\b`
	forms := regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\[(?:image|pasted text) #\d+`, // Claude's placeholders
		`([\w.-]+)(?::\d+)?/` + name + `/` + name + `/pull/` + number,
		name + `/` + name + `#` + number,
		`(?:(?:^|[^\w&#/])#|\b(?:pr|pull[ -]request)\s*#?)` + number,
	}, "|"))
	for _, m := range forms.FindAllStringSubmatch(text, -1) {
		n, err := strconv.Atoi(m[4] + m[7] + m[8])
		if err == nil {
			refs = append(refs, Ref{Repo: gh.NewRepo(m[1], m[2]+m[5], m[3]+m[6]), Number: n})
		}
	}
	return refs
}

// covers reports whether a mention could mean the pull request at full. The parts that it leaves out match anything.
func (r Ref) covers(full Ref) bool {
	return r.Number == full.Number && (r.Repo.Host == "" || r.Repo.Host == full.Repo.Host) && (r.Repo.Name == "" || r.Repo.Is(full.Repo))
}
