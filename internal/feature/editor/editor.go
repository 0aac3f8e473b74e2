// Package editor finds the user's editor, and makes the command that opens a folder or a line in it.
// A path is only ever one argument. No shell sees it.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// family is editors that take the same arguments.
type family struct {
	programs []string
	// atLine returns the arguments for a file in a folder. The column is at least 1.
	atLine func(folder, file, line, column string) []string
}

// families is in the order in which editors are looked for. All have windows of their own.
func families() []family {
	return []family{
		{[]string{"code", "cursor", "windsurf", "codium", "code-insiders"}, func(folder, file, line, column string) []string {
			return []string{folder, "--goto", file + ":" + line + ":" + column}
		}},
		{[]string{"zed", "zeditor", "subl"}, func(folder, file, line, column string) []string {
			return []string{folder, file + ":" + line + ":" + column}
		}},
		{
			[]string{"idea", "goland", "pycharm", "webstorm", "rubymine", "phpstorm", "clion", "rustrover", "rider"},
			func(folder, file, line, _ string) []string { return []string{folder, "--line", line, file} },
		},
		{[]string{"kate"}, func(_, file, line, column string) []string { return []string{"--line", line, "--column", column, file} }},
		{[]string{"gvim", "mvim", "emacs"}, func(_, file, line, _ string) []string { return []string{"+" + line, file} }},
	}
}

// macPrograms are the commands inside applications, which a Mac's PATH usually lacks.
func macPrograms() []string {
	return []string{
		"/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code",
		"/Applications/Cursor.app/Contents/Resources/app/bin/cursor",
		"/Applications/Sublime Text.app/Contents/SharedSupport/bin/subl",
	}
}

// Program is the path of an editor.
type Program string

// Search says where to look for an editor.
type Search struct {
	// Chosen is the user's setting: a program's name or path, or empty.
	Chosen string
	// Preferred are the values of VISUAL and EDITOR. They count only if they name an editor with windows.
	Preferred []string
	// LookPath returns the path of a program.
	LookPath func(program string) (string, error)
}

// Find returns the chosen editor or, with none chosen, the first that is installed.
func Find(s Search) (Program, error) {
	if s.Chosen != "" {
		path, err := s.LookPath(s.Chosen)
		if err != nil {
			return "", fmt.Errorf("the editor in Settings: %w", err)
		}
		return Program(path), nil
	}
	var candidates []string
	for _, command := range s.Preferred {
		program, _, _ := strings.Cut(command, " -") // as in "code --wait"
		if _, known := familyOf(program); known {
			candidates = append(candidates, program)
		}
	}
	for _, f := range families() {
		candidates = append(candidates, f.programs...)
	}
	for _, program := range append(candidates, macPrograms()...) {
		// OpenZFS has a daemon named zed.
		if path, err := s.LookPath(program); err == nil && filepath.Base(filepath.Dir(path)) != "sbin" {
			return Program(path), nil
		}
	}
	return "", errors.New("no editor was found; give its program in Settings")
}

func familyOf(program string) (family, bool) {
	name := strings.ToLower(filepath.Base(program))
	name = strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), "64") // as in idea64.exe and idea.sh
	for _, f := range families() {
		if slices.Contains(f.programs, name) {
			return f, true
		}
	}
	return family{}, false
}

// Args returns the arguments that open folder or, if at has a file, that place in it.
// Both paths are absolute, so neither can be taken for a flag. An unknown editor gets the path alone.
func (p Program) Args(folder string, at Location) ([]string, error) {
	args := []string{cmp.Or(at.File, folder)}
	if f, known := familyOf(string(p)); known && at.File != "" {
		args = f.atLine(folder, at.File, strconv.Itoa(max(at.Line, 1)), strconv.Itoa(max(at.Column, 1)))
	}
	if err := p.checkBatch(args); err != nil {
		return nil, err
	}
	return args, nil
}

// checkBatch is needed as Windows hands a batch file's arguments to cmd.exe, which has no quoting that is safe.
func (p Program) checkBatch(args []string) error {
	isBatch := slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(string(p))))
	if isBatch && strings.ContainsAny(strings.Join(args, ""), `"%^&|<>!`) {
		return fmt.Errorf("%s is a batch file, which could run a part of that path; give the editor's .exe in Settings", filepath.Base(string(p)))
	}
	return nil
}
