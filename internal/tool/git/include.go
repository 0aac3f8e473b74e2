package git

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	includeFile = ".worktreeinclude"
	maxInclude  = 1 << 20
	// pathsPerCommand keeps a command line within what Windows takes.
	pathsPerCommand = 100
)

// Included returns the files in a checkout that git ignores and its .worktreeinclude names, as
// paths with slashes. A folder that is ignored as a whole is searched only if a pattern names
// it, so ".env" finds nothing in node_modules.
func (p Program) Included(ctx context.Context, root string) ([]string, error) {
	patterns := strings.Split(string(readSmall(filepath.Join(root, includeFile), maxInclude)), "\n")
	if len(patterns) == 1 && patterns[0] == "" {
		return nil, nil
	}
	r := p.at(root).readOnly().with("--literal-pathspecs")
	list := func(args ...string) ([]string, error) {
		out, err := r.run(ctx, append([]string{"ls-files", "-z", "--others", "--ignored"}, args...)...)
		return slices.Collect(records(out)), err
	}
	ignored, err := list("--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	ignored = slices.DeleteFunc(ignored, func(name string) bool { return strings.HasSuffix(name, "/") && !namesFolder(patterns, name) })
	var included []string
	for paths := range slices.Chunk(ignored, pathsPerCommand) {
		found, err := list(append([]string{"--exclude-from=" + includeFile, "--"}, paths...)...)
		if err != nil {
			return nil, err
		}
		included = append(included, found...)
	}
	slices.Sort(included)
	// What still ends in a slash is another repository.
	return slices.DeleteFunc(slices.Compact(included), func(name string) bool { return strings.HasSuffix(name, "/") }), nil
}

// namesFolder reports whether the first name in any pattern matches a part of the folder's path.
func namesFolder(patterns []string, folder string) bool {
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "#") || strings.HasPrefix(pattern, "!") {
			continue
		}
		first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(pattern), "/"), "**/"), "/")
		for name := range strings.SplitSeq(strings.TrimSuffix(folder, "/"), "/") {
			if matches, _ := path.Match(first, name); matches { // a malformed pattern matches nothing
				return true
			}
		}
	}
	return false
}
