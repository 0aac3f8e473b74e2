package git

import (
	"context"
	"slices"
	"strings"
)

// Remote is a remote that is fetched from.
type Remote struct {
	Name, URL string
	// Chosen says that it was picked with gh repo set-default.
	Chosen bool
}

// NamedRemotes returns the remotes of the repository that holds dir.
func (p Program) NamedRemotes(ctx context.Context, dir string) (remotes []Remote, err error) {
	out, err := p.at(dir).run(ctx, "config", "--null", "--get-regexp", `^remote\..*\.(url|gh-resolved)$`)
	if foundNothing(err) {
		return nil, nil
	}
	all := slices.Collect(records(out))
	for _, record := range all {
		key, url, _ := strings.Cut(record, "\n")
		if section, ok := strings.CutSuffix(key, ".url"); ok {
			remotes = append(remotes, Remote{strings.TrimPrefix(section, "remote."), url, slices.Contains(all, section+".gh-resolved\nbase")})
		}
	}
	return remotes, err
}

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
