package permission

import (
	"encoding/json"
	"strings"

	"perch/hookserver"
	"perch/sessions/decision"
)

// Decide returns the reply to Claude's hook.
func Decide(a decision.Asked, answer decision.Answer) (hookserver.Decision, error) {
	questions := questionsIn(a)
	answer, err := answer.Fit(questions, describeRules(suggestionsFor(a)) != nil)
	switch {
	case err != nil:
		return hookserver.Decision{}, err
	case answer.Action == decision.Deny:
		return hookserver.Decision{Behavior: "deny", Message: answer.Refusal()}, nil
	case answer.Action == decision.Choose:
		input, err := withAnswers(a, questions, answer.Choices)
		return hookserver.Decision{Behavior: "allow", UpdatedInput: input}, err
	}
	d := hookserver.Decision{Behavior: "allow"}
	if a.Tool == hookserver.ExitPlanMode {
		d.UpdatedInput = a.Input // Claude ignores a bare allow for a plan
	}
	if answer.Action == decision.Always {
		d.UpdatedPermissions = suggestionsFor(a)
	}
	return d, nil
}

func withAnswers(a decision.Asked, questions []decision.Question, choices [][]string) (json.RawMessage, error) {
	answers := map[string]string{}
	for i, q := range questions {
		answers[q.Text] = strings.Join(choices[i], ", ")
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
