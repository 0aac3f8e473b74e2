package board

import (
	"fmt"
	"strings"

	"perch/internal/base/plain"
)

// SafeCommands are those that a session runs without asking: they file, read and move cards, and lose nothing.
func SafeCommands() []string {
	return []string{"perch task new", "perch task ls", "perch task show", "perch task steps", "perch task move", "perch task done"}
}

// Introduction tells a session of its workspace's board.
func Introduction(l Layout) string {
	return fmt.Sprintf("This project has a task board. To note a bug or a follow-up that is outside your present task, file a card: "+
		"`perch task new \"Title\" --kind KIND --body \"Details\"` (kinds: %s). "+
		"See also `perch task ls`, `perch task show ID` and `perch task move ID STEP` (steps: %s).",
		strings.Join(l.Kinds, ", "), strings.Join(l.StepNames(), ", "))
}

// Prompt is a card as a session's first prompt. It begins with Perch's words, so that no title is taken for a slash command.
func Prompt(c Card) string {
	parts := []string{fmt.Sprintf("Work on this card from the task board (%s): %s", c.Kind, c.Title)}
	if c.Body != "" {
		parts = append(parts, c.Body)
	}
	return strings.Join(append(parts, "When it is finished, run "+command("done", c.ID)+"."), "\n\n")
}

// Reminder tells a session that is about to finish that its card is still open.
func Reminder(c Card, l Layout) string {
	return fmt.Sprintf("The card “%s” is still in %s. If the work is finished, run %s. If the card belongs in another step, run %s (steps: %s). "+
		"If you are waiting for the user, leave it where it is. You will not be reminded again.",
		c.Title, c.Step, command("done", c.ID), command("move", c.ID, "STEP"), strings.Join(l.StepNames(), ", "))
}

// command is one that a shell runs as it stands, whatever the card's file is called.
func command(verb string, id ID, more ...string) string {
	words := []string{"perch task", verb}
	if strings.HasPrefix(string(id), "-") {
		words = append(words, "--")
	}
	return "`" + strings.Join(append(append(words, plain.ShellWord(string(id))), more...), " ") + "`"
}
