package review

import (
	"fyne.io/fyne/v2"

	"perch/internal/tool/diff"
	"perch/ui/kit"
)

// ContextChoice is the list that says how many unchanged lines a diff shows.
type ContextChoice struct{ *kit.Select }

// NewContextChoice returns one at the usual three lines.
func NewContextChoice() ContextChoice {
	return ContextChoice{kit.NewSelect([]string{"Context: 3", "Context: 20", "Whole files"}, 0, func(fyne.KeyName) bool { return false })}
}

// Lines is how many go on each side of a change. Zero is the usual three.
func (c ContextChoice) Lines() int { return []int{0, 20, diff.MaxLines}[c.Chosen()] }

func (c ContextChoice) more() { c.Choose(min(c.Chosen()+1, 2)) }
func (c ContextChoice) less() { c.Choose(max(c.Chosen()-1, 0)) }
