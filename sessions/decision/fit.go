package decision

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Fit says why a cannot answer a request with these questions, or with none. Otherwise it returns a with
// the labels as the agent worded them. hasRule says that Always is on offer.
func (a Answer) Fit(questions []Question, hasRule bool) (Answer, error) {
	a.Message = strings.TrimSpace(a.Message)
	switch {
	case a.Action == Deny:
		return a, nil
	case len(questions) > 0 && a.Action == Choose:
		return a.withOwnLabels(questions)
	case len(questions) > 0:
		return a, errors.New("this request is a question; answer it with perch answer")
	case a.Action != Allow && a.Action != Always:
		return a, errors.New("this request is not a question; allow or deny it")
	case a.Action == Always && !hasRule:
		return a, errors.New("this request comes with no rule to add; allow it once")
	}
	return a, nil
}

// Refusal is what to tell the model of a Deny.
func (a Answer) Refusal() string {
	if a.Message == "" {
		return "The user said no."
	}
	return a.Message
}

func (a Answer) withOwnLabels(questions []Question) (Answer, error) {
	if len(a.Choices) != len(questions) {
		return a, fmt.Errorf("there are %d questions, and %d answers", len(questions), len(a.Choices))
	}
	a.Choices = slices.Clone(a.Choices)
	for i, q := range questions {
		labels := slices.Clone(a.Choices[i])
		switch {
		case len(labels) == 0 || slices.ContainsFunc(labels, func(label string) bool { return strings.TrimSpace(label) == "" }):
			return a, fmt.Errorf("%q has no answer", Prose(q.Text))
		case len(labels) > 1 && !q.Multi:
			return a, fmt.Errorf("%q takes one answer", Prose(q.Text))
		}
		for _, o := range q.Options {
			if shown := slices.Index(labels, Prose(o.Label)); shown >= 0 {
				labels[shown] = o.Label
			}
		}
		a.Choices[i] = labels
	}
	return a, nil
}
