package git

import (
	"context"
	"strings"
)

// Remotes returns the addresses of the remotes of the repository that holds dir.
func (p Program) Remotes(ctx context.Context, dir string) (urls []string, err error) {
	out, err := p.at(dir).run(ctx, "config", "--null", "--get-regexp", `^remote\..*\.(url|pushurl)$`)
	if foundNothing(err) {
		return nil, nil
	}
	for record := range records(out) {
		_, url, _ := strings.Cut(record, "\n")
		urls = append(urls, url)
	}
	return urls, err
}
