package machine

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// KilledAtLogout reports whether systemd-logind, as configured under root, ends a user's processes with their login.
func KilledAtLogout(root fs.FS, user string) bool {
	settings := map[string]string{"KillExcludeUsers": "root"}
	for _, file := range logindFiles(root) {
		content, _ := fs.ReadFile(root, file) // a missing one sets nothing
		for line := range strings.Lines(string(content)) {
			key, value, _ := strings.Cut(line, "=")
			key, value = strings.TrimSpace(key), strings.TrimSpace(value)
			// The default is chosen when systemd is built, and the file has it as a comment.
			if key == "#KillUserProcesses" && settings[key[1:]] == "" {
				key = key[1:]
			}
			settings[key] = value
		}
	}
	only := strings.Fields(settings["KillOnlyUsers"])
	switch {
	case slices.Contains(strings.Fields(settings["KillExcludeUsers"]), user):
		return false
	case len(only) > 0:
		return slices.Contains(only, user)
	}
	return slices.Contains([]string{"yes", "true", "on", "1"}, settings["KillUserProcesses"])
}

// logindFiles lists them in the order in which they apply.
func logindFiles(root fs.FS) []string {
	var main string
	dropIns := map[string]string{}
	for _, dir := range []string{"usr/lib/systemd", "run/systemd", "etc/systemd"} {
		if _, err := fs.Stat(root, dir+"/logind.conf"); err == nil {
			main = dir + "/logind.conf"
		}
		found, _ := fs.Glob(root, dir+"/logind.conf.d/*.conf") // the pattern is well formed
		for _, file := range found {
			dropIns[path.Base(file)] = file
		}
	}
	files := []string{main}
	for _, name := range slices.Sorted(maps.Keys(dropIns)) {
		files = append(files, dropIns[name])
	}
	return files
}
