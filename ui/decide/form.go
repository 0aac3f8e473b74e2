// Package decide shows a request and takes the user's answer, on a tile or in a
// pane beside it. Nothing can be approved where it is not shown whole. It is for
// the UI thread only.
package decide

import (
	"fmt"
	"slices"
	"strings"

	"perch/sessions/decision"
	"perch/ui/glyph"
)

// Form holds the user's progress in answering one request.
type Form struct {
	request decision.Request
	// submit passes the answer on, and calls failed if it did not arrive.
	submit  func(answer decision.Answer, failed func())
	changed func()

	step step
	// question is the one being asked, and choices has what is ticked for each.
	question int
	choices  [][]string
	typed    string
	sent     bool
	revision int
}

type step int

const (
	choosing step = iota
	confirmingAlways
	typing
)

// NewForm returns a form that calls changed whenever it has turned to another page.
func NewForm(request decision.Request, submit func(answer decision.Answer, failed func()), changed func()) *Form {
	return &Form{request: request, submit: submit, changed: changed, choices: make([][]string, len(request.Questions))}
}

// Revision counts the changes of page, so that a view can tell that it is stale.
func (f *Form) Revision() int { return f.revision }

// page is what a form shows at one step.
type page struct {
	blocks   []block
	question *decision.Question
	// placeholder is set if there is a field, in which Enter is the first action and Esc the last.
	placeholder string
	actions     []action
}

type block struct {
	caption string
	lines   []decision.Line
	// description is the agent's own account of the lines.
	description string
}

type action struct {
	label string
	// glyph stands for the label where room is short.
	glyph glyph.Shape
	// approves marks an action that is offered only when the whole page is visible.
	approves, primary bool
	do                func()
}

func (f *Form) page() page {
	if len(f.request.Questions) > 0 {
		return f.questionPage()
	}
	p := page{blocks: []block{{f.request.Heading, f.request.Lines, f.request.Description}}}
	verdict := func(v decision.Action) func() { return func() { f.send(decision.Answer{Action: v}) } }
	switch plan := f.request.Plan != ""; {
	case f.step == confirmingAlways:
		rules := block{caption: "And from now on"}
		for _, rule := range f.request.Always {
			rules.lines = append(rules.lines, decision.Line{Kind: decision.Plain, Text: rule})
		}
		p.blocks = append(p.blocks, rules)
		p.actions = []action{{label: "Always allow", approves: true, primary: true, do: verdict(decision.Always)}, f.goTo("Back", choosing)}
	case f.step == typing:
		p.placeholder = "Say why, or what to do"
		p.actions = []action{{label: "Deny", primary: true, do: func() {
			f.send(decision.Answer{Action: decision.Deny, Message: strings.TrimSpace(f.typed)})
		}}, f.goTo("Back", choosing)}
		if plan {
			p.placeholder, p.actions[0].label = "Say what to change", "Keep planning"
		}
	case plan:
		p.actions = []action{
			{label: "Approve", approves: true, primary: true, do: verdict(decision.Allow)},
			{label: "Approve and accept edits", approves: true, do: verdict(decision.Always)},
			f.goTo("Keep planning…", typing),
		}
	default:
		p.actions = []action{{label: "Allow", approves: true, primary: true, do: verdict(decision.Allow)}}
		if len(f.request.Always) > 0 {
			always := f.goTo("Always…", confirmingAlways)
			always.approves = true
			p.actions = append(p.actions, always)
		}
		explain := f.goTo("Deny with a message…", typing)
		explain.glyph = glyph.Speech
		p.actions = append(p.actions, action{label: "Deny", do: verdict(decision.Deny)}, explain)
	}
	return p
}

func (f *Form) questionPage() page {
	all := f.request.Questions
	p := page{question: &all[f.question]}
	if len(all) > 1 {
		p.blocks = []block{{caption: fmt.Sprintf("Question %d of %d", f.question+1, len(all))}}
	}
	onward := action{label: "Next", approves: true, primary: true, do: f.takeTyped}
	if f.question == len(all)-1 {
		onward.label = "Send"
	}
	if f.step == typing {
		p.placeholder, p.actions = "Your own answer", []action{onward, f.goTo("Back", choosing)}
		return p
	}
	if p.question.Multi {
		p.actions = append(p.actions, onward)
	}
	other := f.goTo("Other…", typing)
	other.approves = true
	p.actions = append(p.actions, other)
	if f.question > 0 {
		p.actions = append(p.actions, action{label: "Back", do: func() { f.ask(f.question - 1) }})
	}
	return p
}

func (f *Form) goTo(label string, to step) action {
	return action{label: label, do: func() { f.pageChanged(to) }}
}

func (f *Form) pageChanged(to step) {
	if !f.sent {
		f.step, f.typed = to, ""
		f.revision++
		f.changed()
	}
}

// ask turns to a question, and forgets an answer to it that no option would show.
func (f *Form) ask(question int) {
	f.question = question
	f.choices[question] = f.ticked()
	f.pageChanged(choosing)
}

// ticked returns the chosen options of the present question, in their order.
func (f *Form) ticked() (labels []string) {
	for _, option := range f.request.Questions[f.question].Options {
		if f.isChosen(option.Label) {
			labels = append(labels, option.Label)
		}
	}
	return labels
}

func (f *Form) isChosen(label string) bool { return slices.Contains(f.choices[f.question], label) }

// choose answers with an option or, where several may be chosen, ticks or unticks it.
func (f *Form) choose(label string) {
	chosen := &f.choices[f.question]
	switch {
	case !f.request.Questions[f.question].Multi:
		f.advance([]string{label})
	case f.isChosen(label):
		*chosen = slices.DeleteFunc(slices.Clone(*chosen), func(other string) bool { return other == label })
	default:
		*chosen = append(slices.Clip(*chosen), label)
	}
}

func (f *Form) takeTyped() {
	var answer []string
	if f.request.Questions[f.question].Multi {
		answer = f.ticked()
	}
	if text := strings.TrimSpace(f.typed); text != "" {
		answer = append(answer, text)
	}
	if len(answer) > 0 {
		f.advance(answer)
	}
}

func (f *Form) advance(answer []string) {
	f.choices[f.question] = answer
	if f.question < len(f.choices)-1 {
		f.ask(f.question + 1)
	} else {
		f.send(decision.Answer{Action: decision.Choose, Choices: slices.Clone(f.choices)})
	}
}

func (f *Form) send(answer decision.Answer) {
	if !f.sent {
		f.sent = true
		f.submit(answer, func() { f.sent = false })
	}
}
