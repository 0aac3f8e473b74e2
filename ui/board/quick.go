package board

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/internal/feature/board"
	"perch/internal/feature/drafts"
	"perch/internal/feature/workspace"
	"perch/ui/dialog"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/present"
)

const quickTitle = "Quick add"

// quick is the form that files a card from anywhere.
type quick struct {
	*form.Form
	desk        *Desk
	spaces      []workspace.Workspace
	title       *kit.Field
	kind, where *kit.Stepper
	// kinds are those of the chosen workspace. Until they are read there is only the empty one, which stands for its first.
	kinds []string
}

// QuickAdd asks for a card. It offers the workspace of the window that it came from, else that whose board was last used.
func (d *Desk) QuickAdd(from palette.Origin) {
	spaces := d.Machine.Workspaces.Get()
	if len(spaces) == 0 {
		d.Commands.Ask(dialog.Question{
			Title: quickTitle, Heading: "Add a workspace first?", Detail: "A card goes on a workspace’s board, and you have none yet.",
			Agree: "Add workspace…", Agreed: d.Commands.AddWorkspace,
		})
		return
	}
	q := &quick{Form: d.forms.New(d.App, quickTitle, quickTitle), desk: d, spaces: spaces}
	if q.Form == nil {
		return
	}
	sessions, _ := d.Machine.Membership.Get().Of(string(from.Session))
	names, chosen := make([]string, len(spaces)), 0
	for i, w := range spaces {
		if names[i] = w.Name; w.ID == cmp.Or(from.Workspace, sessions.ID, d.recent) {
			chosen = i
		}
	}
	q.title = q.Field("Title", "", "What is to be done")
	form.KeepText(d.Drafts, drafts.Key{Form: quickForm}, q.title)
	q.kind, q.where = q.Choice("Kind", []string{""}, 0), q.Choice("Workspace", names, chosen)
	q.where.OnChanged, q.Submit, q.Refusal = q.follow, q.file, "Not filed"
	d.show(q.Form, "File", "Enter files · Tab moves on · arrows choose")
	q.title.TypedShortcut(&fyne.ShortcutSelectAll{})
	q.follow()
}

func (q *quick) workspace() workspace.Workspace { return q.spaces[q.where.Chosen()] }

// offer replaces the kinds, and chooses the one of that name if there is one.
func (q *quick) offer(kinds []string, kind string) {
	q.kinds = kinds
	q.kind.Step(-q.kind.Chosen())
	q.kind.SetOptions(kinds)
	q.kind.Step(max(slices.Index(kinds, kind), 0))
}

// follow shows the kinds of the chosen workspace.
func (q *quick) follow() {
	w, kind := q.workspace(), ""
	if q.kinds != nil {
		kind = q.kinds[q.kind.Chosen()]
	}
	q.offer([]string{""}, "")
	if q.Say("", kit.Muted); q.desk.showsIssues(w.ID) {
		q.offer([]string{"GitHub issue"}, "")
		q.Say("The board of "+w.Name+" shows GitHub issues, which other people can read. You will be asked before one is filed.", kit.Ink)
		return
	}
	q.desk.Commands.ReadLayout(w.ID, func(layout board.Layout, err error) {
		switch {
		case q.Closed() || q.workspace().ID != w.ID:
		case err != nil:
			q.Say("This board cannot be read: "+err.Error(), kit.Failed)
		default:
			q.offer(layout.Kinds, kind)
			q.Say("It goes in “"+layout.Steps[0].Name+"”.", kit.Muted)
		}
	})
}

func (q *quick) file(done func(error)) {
	do, w, title := q.desk.Commands, q.workspace(), q.title.Text
	filed := func(err error) {
		if err == nil {
			q.desk.recent = w.ID
			q.title.SetText("")
		}
		q.Refusal = present.Failure("Not filed", err)
		done(err)
	}
	switch {
	case !q.desk.showsIssues(w.ID):
		do.AddCard(w.ID, board.Draft{Title: title, Kind: q.kinds[q.kind.Chosen()]}, func(_ board.Card, err error) { filed(err) })
	case strings.TrimSpace(title) == "":
		done(errors.New("an issue needs a title"))
	default:
		do.Ask(dialog.Question{
			Title: "File issue", Heading: "File an issue on GitHub, in the repository of " + w.Name + "?", Agree: "File issue", Risky: true,
			Detail:   "Whoever can see the repository can read it: “" + plain.Line(title, board.MaxTitle) + "”",
			Declined: func() { done(errors.New("nothing was sent to GitHub")) },
			Agreed: func() {
				q.Say("Filing…", kit.Muted)
				do.QuickIssue(w.ID, title, filed)
			},
		})
	}
}
