package board

import (
	"errors"
	"slices"

	"perch/internal/feature/board"
	"perch/ui/kit"
	"perch/ui/present"
)

// A orphanGroup is the cards of a step or kind that is being removed.
type orphanGroup struct {
	noun, name string
	cards      int
	// targets are where they could go, and moves is notified where they do.
	targets []string
	likely  int
	moves   map[string]string
}

func orphanGroups(change board.LayoutChange, cards []board.Card) (found []orphanGroup) {
	inStep, ofKind := map[string]int{}, map[string]int{}
	for _, c := range cards {
		if c.Error == "" {
			inStep[c.Step]++
			ofKind[c.Kind]++
		}
	}
	add := func(s orphanGroup) {
		if _, renamed := s.moves[s.name]; s.cards > 0 && !renamed && !slices.Contains(s.targets, s.name) {
			found = append(found, s)
		}
	}
	for _, step := range change.Was.Steps {
		alike := slices.IndexFunc(change.Now.Steps, func(home board.Step) bool { return home.Closing == step.Closing })
		add(orphanGroup{"step", step.Name, inStep[step.Name], change.Now.StepNames(), max(alike, 0), change.Steps})
	}
	for _, kind := range change.Was.Kinds {
		add(orphanGroup{"kind", kind, ofKind[kind], change.Now.Kinds, 0, change.Kinds})
	}
	return found
}

// askWhereCardsGo asks where the cards of removed steps and kinds go, if there are any, and
// then calls either settled or refused.
func (e *layoutEditor) askWhereCardsGo(stranded []orphanGroup, refused func(error), settled func()) {
	if len(stranded) == 0 {
		settled()
		return
	}
	f := e.shared.forms.New(e.shared.App, "stranded "+string(e.workspace), "Where do these cards go?") // one of its kind, as the editor waits for it
	choices := make([]*kit.Select, len(stranded))
	for i, s := range stranded {
		options := make([]string, len(s.targets))
		for j, home := range s.targets {
			options[j] = "Give " + present.Plural(s.cards, "card") + " the " + s.noun + " “" + home + "”"
		}
		choices[i] = f.Choice(s.name, options, s.likely)
	}
	then := func() { refused(errors.New("some cards would lose their step or kind; choose where they go")) }
	f.Submit = func(done func(error)) {
		for i, s := range stranded {
			s.moves[s.name] = s.targets[choices[i].Chosen()]
		}
		then = settled
		done(nil)
	}
	f.OnClosed = func() {
		e.OnClosed = nil
		then()
	}
	e.OnClosed, f.Cancel = f.Window.Close, "Back"
	f.Show("Move and save", "Arrows choose · Enter saves")
	f.SetMessage("You are removing a step or kind that these cards use.", kit.Muted)
}
