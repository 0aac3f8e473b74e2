package dialog

import (
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/workspace"
	"perch/ui/form"
	"perch/ui/kit"
)

// suggestDelay keeps the disk from being read at every key of a path.
const suggestDelay = 250 * time.Millisecond

// commandRow is the field of one of a workspace's commands. A suggestion
// is only its placeholder, and so is never saved until the user takes it.
type commandRow struct {
	of          func(*workspace.Commands) *string
	label, hint string
	suggestion  string
	field       *kit.Field
	use         *kit.Button
	panel       *fyne.Container
}

func (w *workspaceWindow) addCommandRows(saved workspace.Commands) {
	w.commands = []*commandRow{
		{label: "Setup", hint: "A command that makes a new worktree ready", of: func(c *workspace.Commands) *string { return &c.Setup }},
		{label: "Run", hint: "One that starts the project, on $PERCH_PORT", of: func(c *workspace.Commands) *string { return &c.Run }},
		{label: "Check", hint: "One that tests it", of: func(c *workspace.Commands) *string { return &c.Check }},
		{label: "Teardown", hint: "One to run before a worktree is removed", of: func(c *workspace.Commands) *string { return &c.Teardown }},
	}
	for _, r := range w.commands {
		r.field, r.use = w.NewField(*r.of(&saved), r.hint), kit.NewButton("Use", func() { w.accept(r) })
		r.field.OnChanged = func(string) { r.draw() }
		r.panel = kit.Panel(r.place, r.field, r.use)
		r.draw()
		w.Add(r.label, form.RowHeight, form.Cell{Object: r.panel, Focus: r.field})
	}
}

func (r *commandRow) offered() bool { return r.suggestion != "" && r.field.Text == "" }

func (r *commandRow) draw() {
	r.field.MultiLine = strings.Contains(r.field.Text, "\n") // so that the arrows reach every line
	placeholder := r.hint
	if r.suggestion != "" {
		placeholder = "Suggested: " + plain.Line(r.suggestion, longestMessage)
	}
	if placeholder != r.field.PlaceHolder {
		r.field.SetPlaceHolder(placeholder)
	}
	kit.SetVisible(r.panel, r.use, r.offered())
	r.place(r.panel.Size())
}

func (r *commandRow) place(size fyne.Size) {
	if r.use.Visible() {
		side := r.use.MinSize().Width
		kit.Put(r.use, size.Width-side, 0, side, size.Height)
		size.Width -= side + form.Gap
	}
	r.field.Resize(size)
}

// inSight reports whether the placeholder shows the suggestion whole and as it is.
func (r *commandRow) inSight() bool {
	const padding = 24
	return r.field.PlaceHolder == "Suggested: "+r.suggestion && kit.Font{Size: kit.NameSize}.Width(r.field.PlaceHolder)+padding < r.field.Size().Width
}

// accept fills in the rows' suggestions. A repository wrote them, so any that is partly out of sight is shown whole first.
func (w *workspaceWindow) accept(rows ...*commandRow) {
	for _, r := range rows {
		suggestion := r.suggestion
		switch {
		case !r.offered():
		case r.inSight():
			r.field.Replace(suggestion)
		case len(suggestion) > longestSuggestion || strings.Count(suggestion, "\n") > suggestionLines:
			w.SetMessage("The suggested "+strings.ToLower(r.label)+" command is too long to review here. Read it in the project’s files.", kit.Failed)
		default:
			w.asked.Ask(Question{
				Title: "Suggested command", Heading: "Use this as the " + strings.ToLower(r.label) + " command?", Detail: visible(suggestion),
				Agree: "Use it", Risky: true, Agreed: func() { r.field.Replace(suggestion) },
			})
		}
	}
}

// The most of a suggestion that a question has room for.
const longestSuggestion, suggestionLines = 700, 12

// visible writes the characters of a command that would not show, other than line breaks, as escapes.
func visible(command string) string {
	var b strings.Builder
	for _, r := range command {
		if r == '\n' || unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// suggest offers the commands that the files in the form's folder point to.
func (w *workspaceWindow) suggest() {
	dir, machine, client := w.path(w.dir), w.machine, w.folders().machine
	w.editor.async(func() func() {
		suggested, _ := api.SuggestCommands.Call(context.Background(), client, dir) // saving says what is wrong with the folder
		return func() {
			if w.Closed() || dir != w.path(w.dir) || machine != w.machine {
				return
			}
			for _, r := range w.commands {
				r.suggestion = strings.TrimSpace(*r.of(&suggested))
				r.draw()
			}
		}
	})
}
