package board

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// LayoutChange is a change of steps and kinds.
type LayoutChange struct {
	// Was is the layout that the change was made to. If the board's is another by now, nothing is done.
	Was Layout `json:"was"`
	Now Layout `json:"now"`
	// Steps and Kinds map each renamed or removed name in Was to the name that its cards get.
	Steps map[string]string `json:"steps,omitempty"`
	Kinds map[string]string `json:"kinds,omitempty"`
}

// Successor returns a step with that name. It keeps its old role, or takes that of the
// step whose cards move to it.
func (r LayoutChange) Successor(name string) Step {
	i := slices.IndexFunc(r.Was.Steps, func(s Step) bool { return fold(s.Name) == fold(name) })
	if i < 0 {
		i = slices.IndexFunc(r.Was.Steps, func(s Step) bool { return fold(destination(r.Steps, s.Name)) == fold(name) })
	}
	if i < 0 {
		return Step{Name: name}
	}
	return Step{Name: name, Working: r.Was.Steps[i].Working, Closing: r.Was.Steps[i].Closing}
}

// ChangeLayout saves new steps and kinds, and moves the cards that would be stranded.
// It does nothing if any has nowhere to go. Damaged cards stay as they are.
func (b Board) ChangeLayout(r LayoutChange) error {
	if err := r.Now.Check(); err != nil {
		return err
	}
	for _, to := range r.Steps {
		if _, err := checkedName("step", r.Now.StepNames(), to); err != nil {
			return err
		}
	}
	for _, to := range r.Kinds {
		if _, err := checkedName("kind", r.Now.Kinds, to); err != nil {
			return err
		}
	}
	return b.madeAndLocked(func(b Board) error {
		read := reader{board: b}
		switch s := read.read(); {
		case s.Error != "":
			return s.Err()
		case !s.Layout.Equal(r.Was):
			return fmt.Errorf("%s was changed elsewhere in the meantime", b.layoutPath())
		}
		edits := map[string]Edit{}
		for name, f := range read.files {
			step, stepErr := replacementFor("step", f.card.Step, r.Was.StepNames(), r.Now.StepNames(), r.Steps)
			kind, kindErr := replacementFor("kind", f.card.Kind, r.Was.Kinds, r.Now.Kinds, r.Kinds)
			switch err := errors.Join(stepErr, kindErr); {
			case f.note || f.card.Error != "":
			case err != nil:
				return err
			case step != nil || kind != nil:
				edits[name] = Edit{Step: step, Kind: kind}
			}
		}
		// The layout comes last, so that after a failure the same change can be made again.
		for name, edit := range edits {
			if _, err := rewrite(read.files[name].card, r.Was, r.Now, edit); err != nil {
				return err
			}
		}
		return b.saveLayout(r.Now)
	})
}

// destination returns where moves send the cards of a step or a kind, however they spell it, or nothing.
func destination(moves map[string]string, name string) string {
	key, _ := canonicalName(slices.Sorted(maps.Keys(moves)), name)
	return moves[key]
}

// replacementFor returns the step or kind that must replace written, or nil if written is still valid.
func replacementFor(noun, written string, was, now []string, moves map[string]string) (*string, error) {
	name, known := matchDecorated(was, written)
	if to := destination(moves, name); to != "" {
		name = to
	} else if !known {
		return nil, nil
	}
	name, known = canonicalName(now, name)
	if !known {
		return nil, fmt.Errorf("cards have the %s %q, which would be gone; say where they are to go", noun, name)
	}
	if stays, _ := matchDecorated(now, written); stays == name {
		return nil, nil
	}
	return &name, nil
}
