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

// quickAdd is the form that files a card from anywhere.
type quickAdd struct {
	*form.Form
	shared      *Shared
	spaces      []workspace.Workspace
	title       *kit.Field
	kind, where *kit.Select
	// kinds are those of the chosen workspace. Until they are read there is only the empty one, which stands for its first.
	kinds []string
}

// QuickAdd asks for a card. It offers the workspace of the window that it came from, else that whose board was last used.
func (d *Shared) QuickAdd(from palette.Origin) {
	spaces := d.Machine.Workspaces.Get()
	if len(spaces) == 0 {
		d.Commands.Ask(dialog.Question{
			Title: quickTitle, Heading: "Add a workspace first?", Detail: "A card goes on a workspace’s board, and you have none yet.",
			Agree: "Add workspace…", Agreed: d.Commands.AddWorkspace,
		})
		return
	}
	q := &quickAdd{Form: d.forms.New(d.App, quickTitle, quickTitle), shared: d, spaces: spaces}
	if q.Form == nil {
		return
	}
	sessions, _ := d.Machine.Membership.Get().Of(string(from.Session))
	names, chosen := make([]string, len(spaces)), 0
	for i, w := range spaces {
		names[i] = w.Name
		if w.ID == cmp.Or(from.Workspace, sessions.ID, d.recent) {
			chosen = i
		}
	}
	q.title = q.Field("Title", "", "What needs doing")
	form.KeepText(d.Drafts, drafts.Key{Form: quickForm}, q.title)
	q.kind, q.where = q.Choice("Kind", []string{""}, 0), q.Choice("Workspace", names, chosen)
	q.where.OnChanged, q.Submit, q.ErrorPrefix = q.follow, q.file, "Not filed"
	d.show(q.Form, "File", "Enter files · Tab next field · arrows choose")
	q.title.TypedShortcut(&fyne.ShortcutSelectAll{})
	q.follow()
}

func (q *quickAdd) workspace() workspace.Workspace { return q.spaces[q.where.Chosen()] }

// offer replaces the kinds, and chooses the one of that name if there is one.
func (q *quickAdd) offer(kinds []string, kind string) {
	q.kinds = kinds
	q.kind.SetOptions(kinds)
	q.kind.Choose(max(slices.Index(kinds, kind), 0))
}

// follow shows the kinds of the chosen workspace.
func (q *quickAdd) follow() {
	w, kind := q.workspace(), ""
	if q.kinds != nil {
		kind = q.kinds[q.kind.Chosen()]
	}
	q.offer([]string{""}, "")
	q.SetMessage("", kit.Muted)
	if q.shared.showsIssues(w.ID) {
		q.offer([]string{"GitHub issue"}, "")
		q.SetMessage("The board of "+w.Name+" shows GitHub issues, which other people can read. You will be asked before one is filed.", kit.Ink)
		return
	}
	q.shared.Commands.ReadLayout(w.ID, func(layout board.Layout, err error) {
		switch {
		case q.Closed() || q.workspace().ID != w.ID:
		case err != nil:
			q.SetMessage("This board cannot be read: "+err.Error(), kit.Failed)
		default:
			q.offer(layout.Kinds, kind)
			q.SetMessage("It goes in “"+layout.Steps[0].Name+"”.", kit.Muted)
		}
	})
}

func (q *quickAdd) file(done func(error)) {
	do, w, title := q.shared.Commands, q.workspace(), q.title.Text
	filed := func(err error) {
		if err == nil {
			q.shared.recent = w.ID
			q.title.SetText("")
		}
		q.ErrorPrefix = present.Failure("Not filed", err)
		done(err)
	}
	switch {
	case !q.shared.showsIssues(w.ID):
		do.AddCard(w.ID, board.Draft{Title: title, Kind: q.kinds[q.kind.Chosen()]}, func(_ board.Card, err error) { filed(err) })
	case strings.TrimSpace(title) == "":
		done(errors.New("an issue needs a title"))
	default:
		do.Ask(dialog.Question{
			Title: "File issue", Heading: "File an issue on GitHub, in the repository of " + w.Name + "?", Agree: "File issue", Risky: true,
			Detail:   "Whoever can see the repository can read it: “" + plain.Line(title, board.MaxTitle) + "”",
			Declined: func() { done(errors.New("nothing was sent to GitHub")) },
			Agreed: func() {
				q.SetMessage("Filing…", kit.Muted)
				do.QuickIssue(w.ID, title, filed)
			},
		})
	}
}
