package board

import (
	"errors"
	"slices"

	"perch/internal/feature/board"
	"perch/ui/kit"
	"perch/ui/present"
)

// A stranding is a step or kind that is to be removed while cards have it.
type stranding struct {
	noun, name string
	cards      int
	// homes are where they could go, and moves is told where they do.
	homes  []string
	likely int
	moves  map[string]string
}

func strandings(change board.Reshaping, cards []board.Card) (found []stranding) {
	inStep, ofKind := map[string]int{}, map[string]int{}
	for _, c := range cards {
		if c.Fault == "" {
			inStep[c.Step]++
			ofKind[c.Kind]++
		}
	}
	add := func(s stranding) {
		if _, renamed := s.moves[s.name]; s.cards > 0 && !renamed && !slices.Contains(s.homes, s.name) {
			found = append(found, s)
		}
	}
	for _, step := range change.Was.Steps {
		alike := slices.IndexFunc(change.Now.Steps, func(home board.Step) bool { return home.Closing == step.Closing })
		add(stranding{"step", step.Name, inStep[step.Name], change.Now.StepNames(), max(alike, 0), change.Steps})
	}
	for _, kind := range change.Was.Kinds {
		add(stranding{"kind", kind, ofKind[kind], change.Now.Kinds, 0, change.Kinds})
	}
	return found
}

// rehome asks where stranded cards go, if there are any, and then calls either settled or refused.
func (e *layoutEditor) rehome(stranded []stranding, refused func(error), settled func()) {
	if len(stranded) == 0 {
		settled()
		return
	}
	f := e.desk.forms.New(e.desk.App, "stranded "+string(e.workspace), "Where do these cards go?") // one of its kind, as the editor waits for it
	choices := make([]*kit.Stepper, len(stranded))
	for i, s := range stranded {
		options := make([]string, len(s.homes))
		for j, home := range s.homes {
			options[j] = "Give " + present.Several(s.cards, "card") + " the " + s.noun + " “" + home + "”"
		}
		choices[i] = f.Choice(s.name, options, s.likely)
	}
	then := func() { refused(errors.New("cards would be stranded, and you have not said where they go")) }
	f.Submit = func(done func(error)) {
		for i, s := range stranded {
			s.moves[s.name] = s.homes[choices[i].Chosen()]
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
	f.Say("You are removing what these cards have now.", kit.Muted)
}
