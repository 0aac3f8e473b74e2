package permission

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"perch/hookserver"
	"perch/sessions/decision"
)

// Decide returns the reply to Claude's hook.
func Decide(a decision.Asked, answer decision.Answer) (hookserver.Decision, error) {
	questions := questionsIn(a)
	switch {
	case answer.Action == decision.Deny:
		return hookserver.Decision{Behavior: "deny", Message: cmp.Or(strings.TrimSpace(answer.Message), "The user said no.")}, nil
	case len(questions) > 0 && answer.Action == decision.Choose:
		input, err := withAnswers(a, questions, answer.Choices)
		return hookserver.Decision{Behavior: "allow", UpdatedInput: input}, err
	case len(questions) > 0:
		return hookserver.Decision{}, errors.New("this request is a question; answer it with perch answer")
	case answer.Action != decision.Allow && answer.Action != decision.Always:
		return hookserver.Decision{}, errors.New("this request is not a question; allow or deny it")
	}
	d := hookserver.Decision{Behavior: "allow"}
	if a.Tool == hookserver.ExitPlanMode {
		d.UpdatedInput = a.Input // Claude ignores a bare allow for a plan
	}
	if answer.Action == decision.Always {
		d.UpdatedPermissions = suggestionsFor(a)
		if describeRules(d.UpdatedPermissions) == nil {
			return hookserver.Decision{}, errors.New("this request comes with no rule to add; allow it once")
		}
	}
	return d, nil
}

func withAnswers(a decision.Asked, questions []hookserver.Question, choices [][]string) (json.RawMessage, error) {
	if len(choices) != len(questions) {
		return nil, fmt.Errorf("there are %d questions, and %d answers", len(questions), len(choices))
	}
	answers := map[string]string{}
	for i, q := range questions {
		labels := slices.Clone(choices[i])
		switch {
		case len(labels) == 0 || slices.ContainsFunc(labels, func(label string) bool { return strings.TrimSpace(label) == "" }):
			return nil, fmt.Errorf("%q has no answer", prose(q.Text))
		case len(labels) > 1 && !q.MultiSelect:
			return nil, fmt.Errorf("%q takes one answer", prose(q.Text))
		}
		for _, o := range q.Options {
			if shown := slices.Index(labels, prose(o.Label)); shown >= 0 {
				labels[shown] = o.Label
			}
		}
		answers[q.Text] = strings.Join(labels, ", ")
	}
	var args arguments
	err := json.Unmarshal(a.Input, &args)
	if err == nil {
		args["answers"], err = json.Marshal(answers)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(args)
}
