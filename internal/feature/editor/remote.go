package editor

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// RemoteArgs is Args for paths on the machine that ssh reaches at destination. Few editors can open those.
func (p Program) RemoteArgs(destination, folder string, at Location) ([]string, error) {
	if !path.IsAbs(folder) || !path.IsAbs(cmp.Or(at.File, folder)) {
		return nil, fmt.Errorf("%q is not an absolute path", cmp.Or(at.File, folder))
	}
	host := strings.TrimPrefix(destination, "ssh://")
	var args []string
	switch f, _ := familyOf(string(p)); {
	case slices.Contains(f.programs, "code"):
		args = []string{"--remote", "ssh-remote+" + host, folder}
		if at.File != "" {
			args = append(args, "--goto", fmt.Sprintf("%s:%d:%d", at.File, max(at.Line, 1), max(at.Column, 1)))
		}
	case strings.HasPrefix(strings.ToLower(filepath.Base(string(p))), "zed"):
		args = []string{"ssh://" + host + (&url.URL{Path: cmp.Or(at.File, folder)}).EscapedPath()}
	default:
		return nil, fmt.Errorf("%s cannot open a folder on another machine; VS Code, its relatives and Zed can", filepath.Base(string(p)))
	}
	return args, p.checkBatch(args)
}
