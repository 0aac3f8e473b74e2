package pulls

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/ui/diffview"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/markdown"
	"perch/ui/present"
	"perch/ui/review"
)

const (
	headerHeight, noticeHeight float32 = 78, 38
	longestBranch                      = 60
)

// tab is what a pane shows under its header.
type tab int

const (
	diffTab tab = iota
	descriptionTab
	feedbackTab
	tabCount
)

// pane is one pull request: a header over its diff, its description or its feedback.
type pane struct {
	*fyne.Container
	screen     *Screen
	selected   *selection // nil for none
	fetchTimer kit.Timer
	cache      []cachedDiff // the newest is last
	tab        tab

	ground, header, rule    *kit.Box
	outline                 *kit.Outline
	title, details          *kit.Text
	back                    *kit.IconButton
	web, start, goTo, merge *kit.Button
	fix                     *kit.Button
	tabs                    [tabCount]*kit.Segment

	band   *kit.Box
	notice *kit.Text
	newer  *kit.Button

	review      *review.View
	description *markdown.View
	emptyState  *kit.EmptyState
}

func newPane(s *Screen) *pane {
	small := kit.Font{Size: kit.TailSize}
	p := &pane{
		screen: s, fetchTimer: kit.Timer{After: s.After}, emptyState: kit.NewEmptyState(), description: markdown.NewView(s.OpenLink),
		ground: kit.NewBox(kit.Terminal, 0), header: kit.NewBox(kit.Tile, 0), rule: kit.NewBox(kit.Line, 0), outline: kit.NewOutline(kit.Line),
		title: kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink), details: kit.NewText("", small, kit.Muted),
		band: kit.NewBox(kit.Selected, 0), notice: kit.NewText("", small, kit.Ink),
		back: kit.NewIconButton(glyph.Left, func() { s.setReading(false) }).WithHint("Back to the list"),
	}
	p.review = review.New(s.ctx, review.Config{
		Config:  diffview.Config{Canvas: s.Host.Canvas(), Clipboard: s.App.Clipboard(), Fonts: s.Fonts, Async: s.Async},
		Machine: s.Machine, Drafts: s.Drafts, Table: func() kit.Commands { return s.Host.Table() },
		TakeKeyboard: func() {
			s.Host.TakeKeyboard()
			s.setReading(true)
		},
	})
	p.review.Context.OnChanged = p.changeContext
	play := func() { s.start(p.selected.newest) }
	p.start, p.goTo = kit.NewButton("Start", play), kit.NewButton("Go to session", play)
	p.web, p.merge, p.newer = kit.NewButton("GitHub", p.openOnGitHub), kit.NewButton("Merge…", p.askToMerge), kit.NewButton("Show it", p.showNewest)
	p.fix = kit.NewButton("Fix", p.sendFix)
	p.fix.SetPrimary(true)
	for t := range tabCount {
		p.tabs[t] = kit.NewSegment("", func() { p.showTab(t) })
	}
	p.Container = kit.Panel(p.place, p.ground, p.header, p.rule, p.back, p.title, p.details, p.web, p.start, p.goTo, p.merge, p.fix,
		p.tabs[diffTab], p.tabs[descriptionTab], p.tabs[feedbackTab], p.review.Context.Select,
		p.band, p.notice, p.newer, p.review.Container, p.description, p.emptyState.Container, p.outline)
	return p
}

func (p *pane) openOnGitHub() { p.screen.OpenLink(p.selected.shown.URL) }

func (p *pane) showTab(t tab) {
	p.review.Finish()
	p.tab = t
	p.screen.draw()
}

func (p *pane) draw() {
	s := p.selected
	if s == nil {
		return
	}
	_, hasSession := p.screen.Machine.PullSession(p.screen.workspace, s.newest)
	p.title.Set(title(s.newest), kit.Ink)
	p.details.Set(plain.Join(fmt.Sprintf("%.7s", s.shown.Head), s.shown.Author, route(s.shown)), kit.Muted)
	p.tabs[diffTab].Set(fmt.Sprintf("Diff · %s · +%d –%d", present.Plural(s.shown.Files, "file"), s.shown.Added, s.shown.Removed), p.tab == diffTab)
	p.tabs[descriptionTab].Set("Description", p.tab == descriptionTab)
	p.tabs[feedbackTab].Set("To fix", p.tab == feedbackTab)
	p.readFeedback()
	if p.tab == feedbackTab {
		p.description.SetText(s.feedback.text)
	} else if s.detail != nil {
		p.description.SetText(s.detail.Body)
	}
	p.merge.SetPrimary(!p.canFix(hasSession) && s.detail != nil && s.detail.MergeBlocker == "" && !s.outdated() && !s.checking)
	if p.screen.reading && p.screen.sideBySide() {
		p.outline.SetInk(kit.Idle)
	} else {
		p.outline.SetInk(kit.Line)
	}
	notice, actionable := s.notice(), s.outdated() && !s.ended()
	p.notice.Set(notice, kit.Ink)
	if actionable {
		p.band.SetFill(kit.WaitingLit)
	} else {
		p.band.SetFill(kit.Selected)
	}
	bare := p.updateEmptyState()
	for part, visible := range map[fyne.CanvasObject]bool{
		p.back: !p.screen.sideBySide(), p.start: !hasSession, p.goTo: hasSession, p.fix: p.canFix(hasSession),
		p.review.Context.Select: p.tab == diffTab, p.band: notice != "", p.notice: notice != "", p.newer: actionable,
		p.emptyState.Container: bare, p.review.Container: !bare && p.tab == diffTab, p.description: !bare && p.tab != diffTab, p.ground: bare || p.tab != diffTab,
	} {
		kit.SetVisible(p.Container, part, visible)
	}
	p.place(p.Size())
}

// route says what would be merged into what.
func route(p github.Pull) string {
	branch := plain.Line(p.Branch, longestBranch)
	if p.Fork {
		branch = p.HeadRepo.Owner + ":" + branch
	}
	return branch + " into " + plain.Line(p.Base, longestBranch)
}

func (s *selection) notice() string {
	switch {
	case s.ended():
		return fmt.Sprintf("#%d has been %s.", s.shown.Number, s.detail.State)
	case s.newest.Head != s.shown.Head:
		return fmt.Sprintf("A newer commit, %.7s, has been pushed. This is still %.7s.", s.newest.Head, s.shown.Head)
	case s.outdated():
		return "It is now to be merged into " + plain.Line(s.newest.Base, longestBranch) + ", so its diff may differ."
	case s.document != nil && s.diffErr != nil:
		return "The context cannot be changed: " + plain.Line(s.diffErr.Error(), 400)
	}
	return s.feedback.sent
}

// updateEmptyState reports whether the empty state stands in for the diff or the description.
func (p *pane) updateEmptyState() bool {
	if p.tab == feedbackTab {
		return p.explainFeedback()
	}
	s := p.selected
	what, read, err := "diff", s.document != nil, s.diffErr
	if p.tab != diffTab {
		what, read, err = "description", s.detail != nil, s.detailErr
	}
	switch {
	case !read && err != nil:
		p.emptyState.Set(glyph.Warning, "The "+what+" cannot be read", present.ErrorAdvice(github.AsError(err)),
			kit.Command{Label: "Try again", Run: p.retry}, kit.Command{Label: "Open on GitHub", Run: p.openOnGitHub})
	case !read:
		p.emptyState.Set(glyph.None, "", "Reading the "+what+"…")
	case p.tab != diffTab && strings.TrimSpace(s.detail.Body) == "":
		p.emptyState.Set(glyph.None, "", "It has no description.")
	case p.tab == diffTab && len(s.document.Files) == 0:
		p.emptyState.Set(glyph.None, "", "It changes no files.")
	default:
		return false
	}
	return true
}

func (p *pane) place(size fyne.Size) {
	const inset, space, firstRow, secondRow = 15, 7, 9, 44
	left, right := float32(inset), size.Width-firstRow
	if p.back.Visible() {
		kit.Put(p.back, space, firstRow, kit.ButtonHeight, kit.ButtonHeight)
		left = space + kit.ButtonHeight + 2
	}
	for _, b := range []*kit.Button{p.merge, p.fix, p.goTo, p.start, p.web} {
		if width := b.MinSize().Width; b.Visible() {
			kit.Put(b, right-width, firstRow, width, kit.ButtonHeight)
			right -= width + space
		}
	}
	kit.Put(p.title, left, firstRow, right-left, kit.ButtonHeight)
	left = 6
	for _, tab := range p.tabs {
		kit.Put(tab, left, secondRow, tab.Width(), kit.RowHeight)
		left += tab.Width() + 2
	}
	right = size.Width - firstRow
	if choice := p.review.Context; choice.Visible() {
		right -= choice.Width()
		kit.Put(choice.Select, right, secondRow, choice.Width(), kit.RowHeight)
	}
	facts := max(min(p.details.Width(), right-left-2*space), 0)
	kit.Put(p.details, right-space-facts, secondRow, facts, kit.RowHeight)
	kit.Put(p.header, 0, 0, size.Width, headerHeight)
	kit.Put(p.rule, 0, headerHeight-1, size.Width, 1)

	top, button := headerHeight, p.newer.MinSize().Width
	if p.band.Visible() {
		kit.Put(p.band, 0, top, size.Width, noticeHeight)
		kit.Put(p.notice, inset, top, size.Width-button-2*inset, noticeHeight)
		kit.Put(p.newer, size.Width-firstRow-button, top+(noticeHeight-kit.RowHeight)/2, button, kit.RowHeight)
		top += noticeHeight
	}
	height := size.Height - top
	kit.Put(p.ground, 0, top, size.Width, height)
	kit.Put(p.emptyState.Container, 0, top, size.Width, height)
	kit.Put(p.review.Container, 1, top, size.Width-2, height-1)
	kit.Put(p.description, inset, top+gap, size.Width-inset-2, height-gap-1)
	p.outline.Resize(size)
}
