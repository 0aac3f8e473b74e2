package decision

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Action is the kind of an Answer.
type Action string

// The verdicts.
const (
	Allow  Action = "allow"
	Always Action = "always"
	Deny   Action = "deny"
	Choose Action = "choose"
)

// Answer is the user's decision on a Request.
type Answer struct {
	Action Action `json:"verdict"`
	// Message goes to the model with Deny.
	Message string `json:"message,omitempty"`
	// Choices has, for each question, the labels as shown or the user's own text.
	Choices [][]string `json:"choices,omitempty"`
}

// Choices deals out labels, as typed on a command line, to r's questions in order. A
// question that takes several gets them while they are its own and later ones have enough
// left, or as one word with commas. Only if free is set may a word be other than a label.
func (r Request) Choices(words []string, free bool) ([][]string, error) {
	if len(r.Questions) == 0 {
		return nil, errors.New("this request is not a question; allow or deny it")
	}
	choices := make([][]string, len(r.Questions))
	for i, q := range r.Questions {
		if len(words) == 0 {
			return nil, fmt.Errorf("%q needs an answer too: %s", q.Text, q.offers())
		}
		choices[i] = q.labels(words[0])
		if choices[i] == nil && free {
			choices[i] = words[:1:1]
		} else if choices[i] == nil {
			return nil, fmt.Errorf("%q is not an answer to %q; give %s, or add --other for words of your own", words[0], q.Text, q.offers())
		}
		later := len(r.Questions) - i - 1
		for words = words[1:]; q.Multi && len(words) > later; words = words[1:] {
			more := q.labels(words[0])
			if more == nil {
				break
			}
			if later > 0 && r.Questions[i+1].Multi && r.Questions[i+1].labels(words[0]) != nil {
				return nil, fmt.Errorf("%q could answer two questions; join the answers to each with commas", words[0])
			}
			choices[i] = append(choices[i], more...)
		}
	}
	if len(words) > 0 {
		return nil, fmt.Errorf("%q is one answer too many", words[0])
	}
	return choices, nil
}

// labels returns the options that word names, whatever its letter case, or nil.
func (q Question) labels(word string) (labels []string) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(q.Options, func(o Option) bool { return same(o.Label, strings.TrimSpace(word)) }); i >= 0 {
			return []string{q.Options[i].Label}
		}
	}
	if !q.Multi || !strings.Contains(word, ",") {
		return nil
	}
	for part := range strings.SplitSeq(word, ",") {
		label := q.labels(part)
		if label == nil && strings.TrimSpace(part) != "" {
			return nil
		}
		labels = append(labels, label...)
	}
	return labels
}

func (q Question) offers() string {
	labels := make([]string, len(q.Options))
	for i, o := range q.Options {
		labels[i] = fmt.Sprintf("%q", o.Label)
	}
	return strings.Join(labels, " or ")
}
