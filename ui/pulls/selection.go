package pulls

import (
	"context"
	"slices"
	"time"

	"perch/internal/api"
	"perch/internal/feature/github"
	"perch/internal/service"
	"perch/ui/diffview"
)

const (
	// fetchDelay keeps a held arrow key from asking GitHub for every pull request that it passes.
	fetchDelay     = 120 * time.Millisecond
	maxCachedDiffs = 5
)

// selection is the pull request in the pane, at one commit.
type selection struct {
	ctx  context.Context
	stop context.CancelFunc
	// shown never changes, and newest is the last that was heard of it.
	shown, newest github.Pull

	// Each is nil until it has been read, or its error is known.
	document           *diffview.Document
	detail             *github.PullDetail
	diffErr, detailErr error
	feedback           feedback
	// checking says that Merge… waits for the detail.
	checking bool
}

// outdated reports whether merging now would merge something other than what is shown.
func (s *selection) outdated() bool {
	return s.newest.Head != s.shown.Head || s.newest.Base != s.shown.Base
}

func (s *selection) ended() bool { return s.detail != nil && s.detail.State != "open" }

// cachedDiff is the diff between two commits, which never goes out of date.
type cachedDiff struct {
	base, head string
	context    int
	document   *diffview.Document
}

func (p *pane) open(pull github.Pull) {
	p.close()
	s := &selection{shown: pull, newest: pull}
	s.ctx, s.stop = context.WithCancel(p.screen.ctx)
	p.selected = s
	p.showCachedDiff()
	p.fetchTimer.Start(fetchDelay, func() {
		p.readDetail(nil)
		if s.document == nil {
			p.readDiff()
		}
	})
}

func (p *pane) showCachedDiff() (found bool) {
	pull, around := p.selected.shown, p.review.Context.Lines()
	i := slices.IndexFunc(p.cache, func(k cachedDiff) bool {
		return k.base == pull.BaseCommit && k.head == pull.Head && k.context == around
	})
	if i >= 0 {
		p.showDiff(p.cache[i].document)
	}
	return i >= 0
}

// changeContext leaves the diff on view until the new one is read.
func (p *pane) changeContext() {
	if p.selected == nil {
		return
	}
	p.selected.diffErr = nil
	if !p.showCachedDiff() {
		p.readDiff()
	}
	p.screen.draw()
}

func (p *pane) close() {
	p.review.Finish()
	p.fetchTimer.Stop()
	if p.selected != nil {
		p.selected.stop()
		p.selected = nil
	}
}

// showNewest is the only way from one commit of a pull request to the next.
func (p *pane) showNewest() {
	p.open(p.selected.newest)
	if p.tab == descriptionTab {
		p.tab = diffTab
	}
	p.screen.draw()
}

// update updates the pull request from a new list.
func (p *pane) update(pull github.Pull) {
	s := p.selected
	if pull.Updated.Before(s.newest.Updated) { // the list was requested before the detail
		return
	}
	changed := !pull.Updated.Equal(s.newest.Updated) || pull.Checks != s.newest.Checks || pull.Review != s.newest.Review
	s.newest = pull
	if changed || s.ended() {
		s.feedback.asked = false
		p.readDetail(nil)
	}
}

func (p *pane) retry() {
	if s := p.selected; s != nil {
		s.feedback.asked, s.feedback.sent = false, ""
		p.readDetail(nil)
		if s.diffErr != nil {
			p.readDiff()
		}
		p.screen.draw()
	}
}

// runAsync runs work in the background, and applies its result only if the same pull request is still selected.
func (p *pane) runAsync(work func(context.Context) (then func())) {
	ctx := p.selected.ctx
	p.screen.Async(func() func() {
		then := work(ctx)
		return func() {
			if ctx.Err() == nil {
				then()
				p.screen.draw()
			}
		}
	})
}

func (p *pane) readDiff() {
	s, id, around := p.selected, p.screen.workspace, p.review.Context.Lines()
	s.diffErr = nil
	p.runAsync(func(ctx context.Context) func() {
		var document *diffview.Document
		patch, err := api.PullDiff.Call(ctx, p.screen.Machine, service.PullVersion{Workspace: id, Pull: s.shown, Context: around})
		if err == nil {
			document, err = diffview.Read(patch)
		}
		return func() {
			if around != p.review.Context.Lines() { // a later reading is on its way
				return
			}
			s.diffErr = err
			if err == nil {
				p.cache = append(slices.Delete(p.cache, 0, max(len(p.cache)+1-maxCachedDiffs, 0)), cachedDiff{s.shown.BaseCommit, s.shown.Head, around, document})
				p.showDiff(document)
			}
		}
	})
}

func (p *pane) showDiff(document *diffview.Document) {
	shownBefore := p.selected.document != nil
	p.selected.document = document
	if !shownBefore {
		p.review.SetReview(service.Review{Pull: &service.PullVersion{Workspace: p.screen.workspace, Pull: p.selected.shown}})
	}
	p.review.SetDocument(document, shownBefore)
}

// readDetail tells done, unless that is nil, how it went.
func (p *pane) readDetail(done func(error)) {
	s, id := p.selected, p.screen.workspace
	s.detailErr = nil
	p.runAsync(func(ctx context.Context) func() {
		detail, err := api.ReadPull.Call(ctx, p.screen.Machine, service.Numbered{Workspace: id, Number: s.shown.Number})
		return func() {
			s.detailErr = err
			if err == nil {
				s.detail, s.newest = &detail, detail.Pull
			}
			if done != nil {
				done(err)
			}
		}
	})
}
