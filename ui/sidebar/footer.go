package sidebar

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/service"
	"perch/ui/decide"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	noticeLeft    = 32
	noticePadding = 12
)

// footer spells out the notices below the list. Folded, it is only their marks.
type footer struct {
	sidebar *Sidebar
	panel   *fyne.Container
	notices []present.Notice
	folded  bool
	height  float32
	// used says that the user has acted on a notice, and so expects the footer to change under the pointer.
	used bool
	// changed is when the notices last did, so that half a double click cannot land on the next offer.
	changed time.Time
	// dismissed is the notice of an update that the user has seen enough of.
	dismissed present.Notice
}

func newFooter(s *Sidebar) *footer { return &footer{sidebar: s, panel: kit.Panel(func(fyne.Size) {})} }

func (f *footer) pending() (notices []present.Notice) {
	s := f.sidebar
	for _, p := range s.problems {
		notices = append(notices, p.Notice())
	}
	notices = append(notices, present.RestoreNotice(s.app.Receipt, s.sessions))
	if update := present.UpdateNotice(s.app.Update); update != f.dismissed {
		f.dismissed = present.Notice{} // the same failure is news again after another try
		notices = append(notices, update)
	}
	notices = append(notices, present.OfferNotice(s.offers, s.home))
	return slices.DeleteFunc(notices, func(n present.Notice) bool { return n == present.Notice{} })
}

// draw reports whether the height has changed, which it does not while held.
func (f *footer) draw(held, folded bool) bool {
	notices := f.pending()
	f.used = f.used && held
	if folded == f.folded && slices.Equal(notices, f.notices) {
		return false
	}
	column := kit.Column{X: noticeLeft}
	for _, n := range notices {
		f.add(&column, n, folded)
	}
	resized := column.Y != f.height
	if resized && held && !f.used && folded == f.folded {
		return false
	}
	f.notices, f.folded, f.panel.Objects, f.height = notices, folded, column.Objects, column.Y
	f.changed = f.sidebar.now()
	f.panel.Refresh()
	return resized
}

func (f *footer) add(c *kit.Column, n present.Notice, folded bool) {
	const width, right = fullWidth - noticeLeft - headerMargin, fullWidth - headerMargin
	top := c.Y
	put := func(o fyne.CanvasObject, x, y, width, height float32) {
		kit.Put(o, x, top+y, width, height)
		c.Objects = append(c.Objects, o)
	}
	mark := kit.NewMark(n.Tone)
	if n.Topic == present.AboutUpdate && n.Tone != present.Failed {
		mark.Set(glyph.Up, kit.Ink)
	} else if n.Topic == present.AboutWorktree {
		mark.Set(glyph.Branch, kit.Ink)
	}
	put(kit.NewBox(kit.Line, 0), 0, 0, fullWidth, 1)
	c.Y, c.Width = top+noticePadding, width
	if folded {
		put(mark, (foldedWidth-kit.IconSize)/2, noticePadding, kit.IconSize, kit.IconSize)
		c.Y += kit.IconSize + noticePadding
		return
	}
	put(mark, 10, noticePadding+1, kit.IconSize, kit.IconSize)

	var below []*kit.Button
	if n.Button != "" {
		below = append(below, kit.NewButton(n.Button, f.sidebar.click(f.action(n))))
	}
	if n.Continue {
		below = append(below, kit.NewButton("Continue all", f.sidebar.click(f.continueAll)))
	}
	switch {
	case n.Decline != "":
		below = append(below, kit.NewButton(n.Decline, f.sidebar.click(f.dismissal(n))))
	case n.Dismissable:
		put(kit.NewIconButton(glyph.Close, f.sidebar.click(f.dismissal(n))), right-kit.RowHeight+6, 7, kit.RowHeight, kit.RowHeight)
		c.Width -= kit.RowHeight
	case below != nil:
		size := below[0].MinSize()
		put(below[0], right-size.Width, 8, size.Width, kit.RowHeight)
		c.Width, below = c.Width-size.Width-6, nil
	}
	if n.Progress {
		put(kit.NewBox(kit.Line, 1.5), noticeLeft, 32, width, 3)
		put(kit.NewBox(kit.Ink, 1.5), noticeLeft, 32, float32(width*n.Percent/100), 3)
	}
	c.Add(n.Title, kit.Font{Size: kit.TailSize, Bold: n.Detail != ""}, kit.Ink, 3)
	c.Width = width
	c.Add(n.Detail, kit.Font{Size: kit.TailSize}, kit.Muted, 3)
	if below != nil {
		c.Y += 4
		c.AddButtons(2, below...)
	}
	c.Y += noticePadding - 3
}

// action is what a notice's button does.
func (f *footer) action(n present.Notice) func() {
	s := f.sidebar
	return func() {
		f.used = true
		switch n.Topic {
		case present.AboutUpdate:
			s.commands.InstallUpdate()
		case present.AboutWorktree:
			if i := slices.IndexFunc(s.offers, func(o service.WorktreeDetails) bool { return o.ID == n.Worktree }); i >= 0 && f.guarded() {
				s.commands.RemoveWorktree(s.offers[i])
			}
		default:
			for _, id := range s.app.Receipt.Failed {
				s.commands.Restart(id)
			}
		}
	}
}

func (f *footer) continueAll() {
	f.used = true
	f.sidebar.commands.ContinueAll()
}

func (f *footer) dismissal(n present.Notice) func() {
	return func() {
		f.used = true
		switch n.Topic {
		case present.AboutRestore:
			f.sidebar.commands.DismissReceipt()
		case present.AboutWorktree:
			if f.guarded() {
				f.sidebar.commands.KeepWorktree(n.Worktree)
			}
		default:
			f.dismissed = n
			f.sidebar.draw()
		}
	}
}

func (f *footer) guarded() bool { return f.sidebar.now().Sub(f.changed) >= decide.ClickDelay }

// commands lets a menu, and so the keyboard, do what the notices' buttons do.
func (f *footer) commands() (commands []present.Command) {
	if s := f.sidebar; len(s.limits.plans) > 0 {
		commands = append(commands, present.Command{Label: "Who spends the plan limits", Run: func() { s.showHint(s.limits, s.limits.note) }})
	}
	for _, n := range f.notices {
		if n.Topic == present.AboutRestore && n.Button != "" {
			commands = append(commands, present.Command{Label: "Retry the failed sessions", Run: f.action(n)})
		}
		if n.Continue {
			commands = append(commands, present.Command{Label: "Continue all that were cut off", Run: f.continueAll})
		}
		if n.Topic == present.AboutWorktree && n.Button != "" {
			commands = append(commands, present.Command{Label: "Remove the worktree", Run: f.action(n)})
		}
		if n.Topic == present.AboutWorktree {
			commands = append(commands, present.Command{Label: "Keep the worktree", Run: f.dismissal(n)})
		}
		if n.Dismissable {
			commands = append(commands, present.Command{Label: "Dismiss “" + n.Title + "”", Run: f.dismissal(n)})
		}
	}
	return commands
}
