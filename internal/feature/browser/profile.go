package browser

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

// candidate is a browser to try, with the folder for its profile.
type candidate struct {
	launcher
	name, profile string
}

// candidatesOf gives each program a profile that it can reach. A browser that stands
// in for the first has its own, since one brand cannot read another's sign-ins, and
// would discard them.
func candidatesOf(programs []Program, state string) []candidate {
	candidates := make([]candidate, len(programs))
	for i, p := range programs {
		profile := filepath.Join(state, "browser")
		switch {
		case p.sandbox != "":
			home := sha256.Sum256([]byte(state))
			profile = filepath.Join(p.sandbox, fmt.Sprintf("perch-%x", home[:4]))
		case i > 0:
			profile += "-" + filepath.Base(p.Path)
		}
		candidates[i] = candidate{p, p.Path, profile}
	}
	return candidates
}

// sandboxOf returns the folder that is a snap's or a flatpak's own. A snap cannot write to hidden
// folders, and a flatpak may see an empty home. Either can hide behind a link or a script,
// as Ubuntu's chromium-browser does.
func sandboxOf(path, home string) string {
	link, _ := os.Readlink(path) // most are no link
	clues := path + "\n" + link + "\n" + scriptText(path)
	if snap := regexp.MustCompile(`(?m)^[^#\n]*(?:/snap/bin/|\bsnap run )([\w-]+)`).FindStringSubmatch(clues); snap != nil {
		return filepath.Join(home, "snap", snap[1], "common")
	}
	if app := regexp.MustCompile(`(?m)^[^#\n]*(?:/flatpak/exports/bin/|\bflatpak run (?:-\S+ )*)(\w+(?:\.[\w-]+){2,})`).FindStringSubmatch(clues); app != nil {
		return filepath.Join(home, ".var", "app", app[1])
	}
	return ""
}

// scriptText returns the start of a script, and nothing for any other file.
func scriptText(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 16<<10))
	if err != nil || !bytes.HasPrefix(text, []byte("#!")) {
		return ""
	}
	return string(text)
}
