package dialog

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/api"
	"perch/internal/base/environ"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/ui/present"
)

const separator = string(filepath.Separator)

type choiceKind int

const (
	recentFolder choiceKind = iota
	childFolder
	parentFolder
)

// choice is a folder on offer.
type choice struct {
	kind        choiceKind
	dir         string
	name, place string
}

// isReady reports whether a click takes the choice, rather than look inside it.
func (c choice) isReady() bool { return c.kind == recentFolder }

// listing is what the picker offers for the text in its field.
type listing struct {
	choices []choice
	// typed is the folder that the text names exactly, if there is one.
	typed string
	// emptyReason says why there is nothing to choose.
	emptyReason string
}

// folders finds what to offer. Only list asks the machine, which may be slow.
type folders struct {
	// recent has the newest first.
	recent  []string
	home    string
	machine *api.Client
}

// list takes text as a path, from the home folder unless it is absolute, and as a search of the recent folders.
func (f folders) list(text string) listing {
	var l listing
	path := f.resolve(text)
	parent, start := filepath.Split(path)
	parent = filepath.Clean(parent)
	up := filepath.Dir(parent)
	found, err := api.ListFolder.Call(context.Background(), f.machine, service.FolderQuery{Parent: parent, Check: append([]string{path, up}, f.recent...)})
	if err != nil {
		return listing{emptyReason: plain.Sentence(err.Error())}
	}
	if slices.Contains(found.Folders, path) {
		l.typed = filepath.Clean(path)
	}
	if !isPath(text) {
		l.choices = f.recentMatching(text, found.Folders)
	}
	if start == "" && l.typed != "" && up != parent && text != "" && slices.Contains(found.Folders, up) {
		l.choices = append(l.choices, choice{kind: parentFolder, dir: up, name: "Parent folder"})
	}
	l.choices = append(l.choices, f.children(parent, found.Children, start)...)
	switch {
	case found.Denied:
		l.emptyReason = "You may not read " + present.Folder(parent, f.home) + "."
	case l.typed == "" && len(l.choices) == 0:
		l.emptyReason = "There is no folder " + present.Folder(filepath.Clean(path), f.home) + "."
	}
	return l
}

// resolve makes text absolute, and keeps a separator at its end.
func (f folders) resolve(text string) string {
	inHome := strings.TrimSuffix(f.home, separator) + separator
	if path := environ.ExpandHome(filepath.FromSlash(text), inHome); filepath.IsAbs(path) {
		return path
	}
	return inHome + filepath.FromSlash(text)
}

// written is the text that resolves to a path.
func (f folders) written(path string) string {
	if text := present.Folder(path, f.home); filepath.Clean(f.resolve(text)) == path {
		return text
	}
	return path // its name is not printable as it is
}

// opened is the text that lists the inside of dir.
func (f folders) opened(dir string) string {
	return strings.TrimSuffix(f.written(dir), separator) + separator
}

// first is the choice to mark in a fresh listing, or -1 for the typed folder.
func (l listing) first() int {
	if len(l.choices) == 0 || l.typed != "" && !l.choices[0].isReady() {
		return -1
	}
	return 0
}

func (f folders) recentMatching(text string, existing []string) (choices []choice) {
	for _, dir := range f.recent {
		if containsFold(present.Folder(dir, f.home), text) && slices.Contains(existing, dir) {
			choices = append(choices, f.choice(recentFolder, dir))
		}
	}
	return choices
}

// children lists the folders in parent whose names hold start, those that begin with it first.
func (f folders) children(parent string, names []string, start string) []choice {
	var first, rest []choice
	for _, name := range names {
		dir := filepath.Join(parent, name)
		hidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(start, ".")
		if hidden || !containsFold(name, start) {
			continue
		}
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) {
			first = append(first, f.choice(childFolder, dir))
		} else {
			rest = append(rest, f.choice(childFolder, dir))
		}
	}
	slices.SortStableFunc(first, func(a, b choice) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) })
	return append(first, rest...)
}

func (f folders) choice(kind choiceKind, dir string) choice {
	return choice{kind: kind, dir: dir, name: folderName(dir), place: present.Folder(filepath.Dir(dir), f.home)}
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

func folderName(dir string) string { return plain.Line(filepath.Base(dir), 255) }

func isPath(text string) bool { return filepath.IsAbs(text) || strings.HasPrefix(text, "~") }
