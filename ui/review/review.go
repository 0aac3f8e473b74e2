// Package review is a diff that takes comments, for a session's changes and for a pull request. It is for the UI thread only.
package review

import (
	"context"
	"reflect"
	"slices"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/comments"
	"perch/internal/feature/drafts"
	"perch/internal/feature/editor"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/ui/diffview"
	"perch/ui/kit"
	"perch/ui/present"
)

// Config is what a view needs of its window.
type Config struct {
	diffview.Config
	Machine *api.Client
	// Drafts keeps a comment that is being written. Without it, that lasts only as long as the view.
	Drafts *drafts.Store
	// NoDiff, if set, stands where the diff would while there is none. Its owner shows and hides it.
	NoDiff fyne.CanvasObject
	// TakeKeyboard gives the keys to the owner, which passes them on.
	TakeKeyboard func()
	// Table has the window's shortcuts, for when a comment is being written.
	Table func() kit.Commands
}

// View is a diff with comments between its lines, over a footer that sends them. Its owner passes keys on.
type View struct {
	*fyne.Container
	Diff *diffview.View
	// Context is for its owner to place, and to act on.
	Context ContextChoice

	config Config
	ctx    context.Context
	footer *footer
	stack  stack

	review   service.Review
	document *diffview.Document
	list     []comments.Comment
	cards    []*card
	// writing stands in for the card of its comment, if that is saved. Marked is the id that the keys act on.
	writing *card
	marked  string

	// reading counts the readings of the list, so that only the last is shown.
	reading int
	// saves counts the changes on their way. Sending waits for them.
	saves            int
	sending, sendDue bool
}

// New returns a view of nothing. Its calls go on until ctx ends.
func New(ctx context.Context, config Config) *View {
	if config.Drafts == nil {
		config.Drafts = &drafts.Store{}
	}
	if config.NoDiff == nil {
		config.NoDiff = &fyne.Container{}
	}
	v := &View{config: config, ctx: ctx, Context: NewContextChoice(), stack: stack{Scroller: kit.NewScroller()}}
	v.Context.OnClosed = config.TakeKeyboard
	v.footer = newFooter(v)
	config.OnPress, config.OnMoved = v.pressed, v.drawFooter
	v.Diff = diffview.New(config.Config)
	v.Container = kit.Panel(v.place, v.Diff, config.NoDiff, v.stack.Scroll, v.footer.Container)
	v.Diff.Hide()
	return v
}

// SetReview says what the comments are on, and reads them.
func (v *View) SetReview(review service.Review) {
	v.Finish()
	v.review, v.list, v.marked, v.sendDue = review, nil, "", false
	v.footer.notice = ""
	v.drawCards()
	v.Reload()
}

// SetDocument shows a document, from its top unless it is to keep the reader's place. With nil, or no files, only the comments show.
func (v *View) SetDocument(d *diffview.Document, keepPlace bool) {
	if d == v.document && keepPlace {
		return
	}
	if v.footer.noticeInk != kit.Failed { // the files have moved on since "Sent"
		v.footer.notice = ""
	}
	v.document = d
	full := d != nil && len(d.Files) > 0
	kit.SetVisible(v.Container, v.Diff, full)
	switch {
	case !full:
		v.Diff.Deselect()
	case keepPlace:
		v.Diff.Update(d)
	default:
		v.Diff.Open(d)
	}
	v.drawCards()
	if d != nil && !keepPlace {
		v.restoreDraft()
	}
}

// Reload reads the comments again, as their lines may have moved.
func (v *View) Reload() {
	v.reading++
	reading, review := v.reading, v.review
	v.config.Async(func() func() {
		list, err := api.Comments.Call(v.ctx, v.config.Machine, review)
		return func() {
			if reading != v.reading {
				return
			}
			v.footer.unread = err
			if err == nil && !reflect.DeepEqual(list, v.list) {
				v.list = list
				v.drawCards()
			}
			v.drawFooter()
		}
	})
}

func (v *View) drawCards() {
	v.cards = nil
	for _, c := range v.list {
		if v.writing == nil || v.writing.comment.ID != c.ID {
			shown := newCard(c, v.isApart(c), kit.Command{Label: "Edit", Run: func() { v.write(c) }}, kit.Command{Label: "Remove", Run: func() { v.remove(c.ID) }})
			shown.back.SetOutline(kit.InkIf(c.ID == v.marked))
			v.cards = append(v.cards, shown)
		}
	}
	if v.writing != nil {
		v.cards = append(v.cards, v.writing)
	}
	var insets []diffview.Inset
	var stacked []*card
	for _, c := range v.cards {
		if l := lastPart(c.comment); v.Diff.Visible() {
			insets = append(insets, diffview.Inset{File: l.File, Line: l.Last, Old: len(l.Quote) == 0, Content: c})
		} else if v.document != nil {
			stacked = append(stacked, c)
		}
	}
	v.Diff.SetInsets(insets)
	v.stack.show(stacked)
	v.place(v.Size())
	v.drawFooter()
}

func (v *View) isApart(c comments.Comment) bool {
	l := lastPart(c)
	return l.Outdated || v.document == nil || !v.document.Has(l.File, l.Last, len(l.Quote) == 0)
}

// lastPart is the one that a comment stands under.
func lastPart(c comments.Comment) comments.Lines { return c.Parts()[len(c.More)] }

func (v *View) pressed() {
	v.footer.notice = ""
	v.mark("")
	v.config.TakeKeyboard()
}

func (v *View) mark(id string) {
	v.marked = id
	for _, c := range v.cards {
		c.back.SetOutline(kit.InkIf(id != "" && c.comment.ID == id))
	}
	v.drawFooter()
}

func (v *View) markedIndex() int {
	return slices.IndexFunc(v.list, func(c comments.Comment) bool { return c.ID == v.marked })
}

// step marks the next comment, or with -1 the one before, and scrolls to it.
func (v *View) step(by int) {
	at, count := v.markedIndex(), len(v.list)
	if count == 0 {
		return
	}
	if at < 0 && by < 0 {
		at = 0
	}
	v.Diff.Deselect()
	v.mark(v.list[(at+by+count)%count].ID)
	for _, c := range v.cards {
		if c.comment.ID == v.marked {
			v.reveal(c)
		}
	}
}

// attempt makes a call off the UI thread. If it fails the footer says why. Done may be nil.
func (v *View) attempt(failure string, call func(context.Context, *api.Client) error, done func(error)) {
	v.footer.notice = ""
	v.config.Async(func() func() {
		err := call(v.ctx, v.config.Machine)
		return func() {
			if err != nil {
				v.footer.notice, v.footer.noticeInk = failure+": "+plain.Line(err.Error(), 400), kit.Failed
			}
			if done != nil {
				done(err)
			}
			v.drawFooter()
		}
	})
}

// send starts a session for a pull request that has none.
func (v *View) send() {
	v.Finish()
	nothing := len(v.list) == 0 && !v.sendDue // one that was just saved is not listed yet
	if v.sendDue = v.saves > 0; v.sendDue || v.sending || nothing {
		return
	}
	v.sending = true
	review, delivery := v.review, agent.Delivery{}
	review.Session = v.session()
	v.attempt("Not sent", func(ctx context.Context, m *api.Client) (err error) {
		if review.Session == "" {
			var started sessions.Session
			if started, err = api.StartPull.Call(ctx, m, service.Numbered{Workspace: review.Pull.Workspace, Number: review.Pull.Pull.Number}); err != nil {
				return err
			}
			review.Session = started.ID
		}
		delivery, err = api.SendComments.Call(ctx, m, review)
		return err
	}, func(err error) {
		v.sending = false
		if err == nil {
			v.footer.notice, v.footer.noticeInk = "Sent", kit.Ink
			if delivery.Outcome == agent.Waiting {
				v.footer.notice = "Queued until the session is ready for them"
			}
		}
		v.Reload()
	})
	v.drawFooter()
}

// session is the one whose work is under review. A pull request may have none.
func (v *View) session() sessions.ID {
	if pull := v.review.Pull; pull != nil {
		owner, _ := v.config.Machine.PullSession(pull.Workspace, pull.Pull)
		return owner.ID
	}
	return v.review.Session
}

func (v *View) openEditor() {
	id := v.session()
	file, line := v.Diff.CurrentLine()
	v.attempt("The editor could not be opened", func(ctx context.Context, m *api.Client) error {
		top, err := api.SessionFolder.Call(ctx, m, id) // the session's working folder may have a file of the same name
		if err != nil {
			return err
		}
		return api.OpenEditorAt.Call(ctx, m, service.Editing{Session: id, Location: editor.Location{File: top + "/" + file, Line: line}})
	}, nil)
}

func (v *View) sendLabel() string { return "Send " + present.Plural(len(v.list), "comment") }

// ownCommands have their key as their Detail.
func (v *View) ownCommands() kit.Commands {
	selected := v.Diff.Selection()
	off := !v.Diff.Visible() || v.document == nil
	return kit.Commands{
		{Label: "Comment on the selected lines", Detail: "C", Disabled: off || len(selected) == 0, Run: v.commentOnSelection},
		{Label: "Select lines", Detail: "V", Disabled: off, Run: v.Diff.SelectInView},
		{Label: "Open the editor at this line", Detail: "E", Disabled: off || v.session() == "", Run: v.openEditor},
		{Label: "Next comment", Detail: "]", Disabled: len(v.list) == 0, Run: func() { v.step(1) }},
		{Label: "Previous comment", Detail: "[", Disabled: len(v.list) == 0, Run: func() { v.step(-1) }},
		{Label: "More context", Detail: "+", Run: v.Context.more},
		{Label: "Less context", Detail: "-", Run: v.Context.less},
	}
}

// Commands are the view's and its diff's, for a palette and for their shortcuts.
func (v *View) Commands() kit.Commands {
	review := v.review
	chords := []*desktop.CustomShortcut{{KeyName: fyne.KeyReturn, Modifier: fyne.KeyModifierShortcutDefault}}
	send := kit.Command{Label: v.sendLabel(), Chords: chords, Disabled: len(v.list)+v.saves == 0, Run: func() {
		if v.review == review { // a palette may outlast it
			v.send()
		}
	}}
	return slices.Concat(v.ownCommands(), kit.Commands{send}, v.Diff.Commands())
}

// TypedRune reports whether the character was for the view. Were C taken as a key, it would also be typed into the comment.
func (v *View) TypedRune(r rune) bool {
	if r == '=' { // it shares a key with +
		r = '+'
	}
	for _, c := range v.ownCommands().Enabled() {
		if c.Detail == string(unicode.ToUpper(r)) {
			v.footer.notice = ""
			c.Run()
			return true
		}
	}
	return false
}

// TypedKey reports whether the key was for the view.
func (v *View) TypedKey(key fyne.KeyName) bool {
	switch at := v.markedIndex(); {
	case at >= 0 && kit.IsEnter(key):
		v.write(v.list[at])
	case at >= 0 && (key == fyne.KeyDelete || key == fyne.KeyBackspace):
		v.remove(v.marked)
	case at >= 0 && key == fyne.KeyEscape:
		v.mark("")
	case v.writing != nil && kit.IsEnter(key):
		v.focusField()
	default:
		return v.Diff.Visible() && v.Diff.TypedKey(key)
	}
	return true
}
