package kit

import "fyne.io/fyne/v2"

// searchFrom is how many options a Select needs for its list to have a search field.
const searchFrom = 9

// Select is a Dropdown of fixed options. Left and Right go round them without opening the list.
type Select struct {
	Dropdown
	// OnChanged, if set, is notified of each choice.
	OnChanged func()

	options []Option
	chosen  int
}

// NewSelect returns one that shows the chosen option. It passes the keys that it has no use for to onKey.
func NewSelect(labels []string, chosen int, onKey func(fyne.KeyName) bool) *Select {
	s := &Select{chosen: chosen}
	s.init(s)
	s.Find = func(text string, show func(Found)) { show(Found{Options: Matching(s.options, text)}) }
	s.OnKey = func(key fyne.KeyName) bool {
		switch key {
		case fyne.KeyRight:
			s.Choose((s.chosen + 1) % len(s.options))
		case fyne.KeyLeft:
			s.Choose((s.chosen + len(s.options) - 1) % len(s.options))
		default:
			return onKey(key)
		}
		return true
	}
	s.SetOptions(labels)
	return s
}

// SetOptions replaces the options, of which there must be one at least. The choice keeps its index if it can.
func (s *Select) SetOptions(labels []string) {
	s.options, s.Search = make([]Option, len(labels)), ""
	for i, label := range labels {
		s.options[i] = Option{Label: label, Choose: func() { s.Choose(i) }}
	}
	if len(labels) >= searchFrom {
		s.Search = "Type to narrow the list"
	}
	s.show(min(s.chosen, len(labels)-1))
}

// Chosen is the index of the option that shows.
func (s *Select) Chosen() int { return s.chosen }

// Choose chooses an option, as the user would.
func (s *Select) Choose(i int) {
	s.show(i)
	if s.OnChanged != nil {
		s.OnChanged()
	}
}

func (s *Select) show(chosen int) {
	s.chosen = chosen
	for i := range s.options {
		s.options[i].Current = i == chosen
	}
	s.SetLabel(s.options[chosen].Label)
	s.Update()
}
