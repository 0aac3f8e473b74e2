package environ

import (
	"os"
	"strings"
)

// ExpandHome spells out the ~ that a path begins with, unless home is empty. A separator at its end stays.
func ExpandHome(path, home string) string {
	rest, found := strings.CutPrefix(path, "~")
	switch {
	case !found || home == "" || rest != "" && !os.IsPathSeparator(rest[0]):
		return path
	case rest == "":
		return home
	}
	return strings.TrimSuffix(home, string(os.PathSeparator)) + rest
}
