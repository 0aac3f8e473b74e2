package board

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"perch/internal/base/plain"
	"perch/persist"
)

const (
	// LayoutFile is the file beside the cards that holds the Layout.
	LayoutFile    = "board.json"
	layoutVersion = 1
	maxName       = 40
	maxNames      = 50
)

// Step is a column of the board. A card's status holds its name.
type Step struct {
	Name string `json:"name"`
	// Working marks the step that Start moves a card to.
	Working bool `json:"working,omitempty"`
	// Closing marks a step whose cards are no longer open.
	Closing bool `json:"closing,omitempty"`
}

// Layout is a board's steps and kinds. New cards take the first of each.
type Layout struct {
	Steps []Step   `json:"steps"`
	Kinds []string `json:"kinds"`
}

// DefaultLayout is that of a board with no board.json.
func DefaultLayout() Layout {
	return Layout{
		Steps: []Step{{Name: "todo"}, {Name: "doing", Working: true}, {Name: "done", Closing: true}},
		Kinds: []string{"task", "bug", "idea"},
	}
}

// StepNames returns the names of the steps, in order.
func (l Layout) StepNames() []string {
	names := make([]string, len(l.Steps))
	for i, step := range l.Steps {
		names[i] = step.Name
	}
	return names
}

// Column returns the index of the step of that name. If there is none it is the first, where such a card is shown.
func (l Layout) Column(step string) (index int, known bool) {
	i := slices.IndexFunc(l.Steps, func(s Step) bool { return s.Name == step })
	return max(i, 0), i >= 0
}

// Closes reports whether a card in that step is no longer open.
func (l Layout) Closes(step string) bool {
	i, known := l.Column(step)
	return known && l.Steps[i].Closing
}

// Working returns the name of the working step, which is empty if there is none.
func (l Layout) Working() string { return l.first(func(s Step) bool { return s.Working }) }

// Done returns the name of the first closing step.
func (l Layout) Done() string { return l.first(func(s Step) bool { return s.Closing }) }

func (l Layout) first(matches func(Step) bool) string {
	if i := slices.IndexFunc(l.Steps, matches); i >= 0 {
		return l.Steps[i].Name
	}
	return ""
}

// Equal reports whether two layouts are the same.
func (l Layout) Equal(other Layout) bool {
	return slices.Equal(l.Steps, other.Steps) && slices.Equal(l.Kinds, other.Kinds)
}

// Check says why the layout cannot be used, if it cannot.
func (l Layout) Check() error {
	if err := cmp.Or(persist.At(checkNames("step", l.StepNames()), "steps"), persist.At(checkNames("kind", l.Kinds), "kinds")); err != nil {
		return err
	}
	for i, step := range l.Steps {
		switch {
		case step.Working && step.Closing:
			return persist.At(fmt.Errorf("the step %q cannot be both working and closing", step.Name), "steps", strconv.Itoa(i))
		case step.Working && step.Name != l.Working():
			return persist.At(fmt.Errorf("only one step can be the working one, but %q and %q both are", l.Working(), step.Name), "steps", strconv.Itoa(i))
		}
	}
	if l.Done() == "" {
		return persist.At(errors.New("at least one step must be a closing one"), "steps")
	}
	return nil
}

func checkNames(noun string, names []string) error {
	if len(names) == 0 || len(names) > maxNames {
		return fmt.Errorf("there must be between 1 and %d %ss", maxNames, noun)
	}
	for i, name := range names {
		twin, taken := canonicalName(names[:i], name)
		switch {
		case fold(name) == "":
			return persist.At(fmt.Errorf("a %s has no name", noun), strconv.Itoa(i))
		case name != plain.Line(name, maxName):
			return persist.At(fmt.Errorf("the %s %q must be one line of at most %d printable characters, with no spare spaces", noun, plain.Line(name, 2*maxName), maxName), strconv.Itoa(i))
		case taken:
			return persist.At(fmt.Errorf("the %ss %q and %q have the same name", noun, twin, name), strconv.Itoa(i))
		}
	}
	return nil
}

// fold makes "To Do", "to-do" and "todo" one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// canonicalName returns the entry of names that written matches. It returns the first entry if
// written is empty, and written itself if none matches.
func canonicalName(names []string, written string) (name string, known bool) {
	if slices.Contains(names, written) {
		return written, true
	}
	folded := fold(written)
	if i := slices.IndexFunc(names, func(name string) bool { return folded == "" || fold(name) == folded }); i >= 0 {
		return names[i], true
	}
	return written, false
}

// matchDecorated is like canonicalName, but also accepts “done”, **done**, #done or done #today.
func matchDecorated(names []string, written string) (name string, known bool) {
	name, known = canonicalName(names, written)
	if known {
		return name, true
	}
	bare, _, _ := strings.Cut(written, " #")
	bare = strings.Trim(bare, "“”‘’*`#[].,; ")
	name, known = canonicalName(names, bare)
	if known && fold(bare) != "" {
		return name, true
	}
	return written, false
}

// checkedName is like canonicalName, but checks a name that is about to be written.
func checkedName(noun string, names []string, written string) (string, error) {
	name, known := canonicalName(names, written)
	if !known {
		return "", fmt.Errorf("there is no %s %q; the %[1]ss are %[3]s", noun, plain.Line(written, 2*maxName), strings.Join(names, ", "))
	}
	return name, nil
}

// canonicalize spells a card's step and kind as the layout does.
func (l Layout) canonicalize(c Card) Card {
	c.Step, _ = matchDecorated(l.StepNames(), c.Step)
	c.Kind, _ = matchDecorated(l.Kinds, c.Kind)
	return c
}

// normalized fills in what a file left out, and leaves only single, plain spaces within its names.
func (l Layout) normalized() Layout {
	if l.Steps == nil {
		l.Steps = DefaultLayout().Steps
	}
	if l.Kinds == nil {
		l.Kinds = DefaultLayout().Kinds
	}
	for i := range l.Steps {
		l.Steps[i].Name = strings.Join(strings.Fields(l.Steps[i].Name), " ")
	}
	for i := range l.Kinds {
		l.Kinds[i] = strings.Join(strings.Fields(l.Kinds[i]), " ")
	}
	return l
}

func (b Board) layoutPath() string { return filepath.Join(b.Dir, LayoutFile) }

func (b Board) layoutFile() persist.File[Layout] {
	check := func(l Layout) error { return l.normalized().Check() }
	return persist.File[Layout]{Path: b.layoutPath(), Version: layoutVersion, Edited: true, Check: check, OnUnknownKey: refuseMisspelt[Layout], Write: write}
}

// Layout reads the board's steps and kinds. With an error, they are the default ones.
func (b Board) Layout() (Layout, error) {
	if err := b.Check(); err != nil {
		return DefaultLayout(), err
	}
	if info, err := os.Lstat(b.layoutPath()); err == nil && (!info.Mode().IsRegular() || info.Size() > MaxBytes) {
		return DefaultLayout(), fmt.Errorf("%s must be an ordinary file of at most 1 MB, and not a link", b.layoutPath())
	}
	l, err := b.layoutFile().Read()
	return l.normalized(), err
}

// UnknownKeys names those of a board.json that Layout can read, if it has any.
func (b Board) UnknownKeys() error {
	keys, _ := b.layoutFile().ReadWithUnknownKeys() // Layout reports it
	return persist.UnknownKeys(b.layoutPath(), keys)
}

// saveLayout keeps the file's comments, and the keys that it does not know.
func (b Board) saveLayout(l Layout) error {
	store := persist.Store[Layout]{File: b.layoutFile()}
	return store.Change(func(saved *Layout) error {
		*saved = l
		return nil
	})
}
