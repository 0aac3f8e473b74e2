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
	// settleTime keeps a held arrow key from asking GitHub for every pull request that it passes.
	settleTime = 120 * time.Millisecond
	keptDiffs  = 5
)

// subject is the pull request in the pane, at one commit.
type subject struct {
	ctx  context.Context
	stop context.CancelFunc
	// shown never changes, and newest is the last that was heard of it.
	shown, newest github.Pull

	// Each is nil until it has been read, or its error is known.
	document           *diffview.Document
	detail             *github.PullDetail
	diffErr, detailErr error
	// checking says that Merge… waits for the detail.
	checking bool
}

// outdated reports whether merging now would merge something other than what is shown.
func (s *subject) outdated() bool {
	return s.newest.Head != s.shown.Head || s.newest.Base != s.shown.Base
}

func (s *subject) over() bool { return s.detail != nil && s.detail.State != "open" }

// keptDiff is the diff between two commits, which never goes out of date.
type keptDiff struct {
	base, head string
	document   *diffview.Document
}

func (p *pane) open(pull github.Pull) {
	p.close()
	s := &subject{shown: pull, newest: pull}
	s.ctx, s.stop = context.WithCancel(p.screen.ctx)
	p.subject = s
	if i := slices.IndexFunc(p.kept, func(k keptDiff) bool { return k.base == pull.BaseCommit && k.head == pull.Head }); i >= 0 {
		p.showDiff(p.kept[i].document)
	}
	p.settle.Start(settleTime, func() {
		if p.readDetail(nil); s.document == nil {
			p.readDiff()
		}
	})
}

func (p *pane) close() {
	if p.settle.Stop(); p.subject != nil {
		p.subject.stop()
		p.subject = nil
	}
}

// showNewest is the only way from one commit of a pull request to the next.
func (p *pane) showNewest() {
	p.open(p.subject.newest)
	p.describing = false
	p.screen.draw()
}

// hear takes what a fresh list says of the pull request.
func (p *pane) hear(pull github.Pull) {
	s := p.subject
	if pull.Updated.Before(s.newest.Updated) { // the list set out before the detail did
		return
	}
	changed := !pull.Updated.Equal(s.newest.Updated) || pull.Checks != s.newest.Checks || pull.Review != s.newest.Review
	if s.newest = pull; changed || s.over() {
		p.readDetail(nil)
	}
}

func (p *pane) retry() {
	if s := p.subject; s != nil {
		if p.readDetail(nil); s.diffErr != nil {
			p.readDiff()
		}
		p.screen.draw()
	}
}

// ask runs work aside, and its result only if the pane is still on the same subject.
func (p *pane) ask(work func(context.Context) (then func())) {
	ctx := p.subject.ctx
	p.screen.Aside(func() func() {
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
	s, id := p.subject, p.screen.workspace
	s.diffErr = nil
	p.ask(func(ctx context.Context) func() {
		var document *diffview.Document
		patch, err := api.PullDiff.Call(ctx, p.screen.Machine, service.PullVersion{Workspace: id, Pull: s.shown})
		if err == nil {
			document, err = diffview.Read(patch)
		}
		return func() {
			if s.diffErr = err; err == nil {
				p.kept = append(slices.Delete(p.kept, 0, max(len(p.kept)+1-keptDiffs, 0)), keptDiff{s.shown.BaseCommit, s.shown.Head, document})
				p.showDiff(document)
			}
		}
	})
}

func (p *pane) showDiff(document *diffview.Document) {
	p.subject.document = document
	p.diff.Open(document)
}

// readDetail tells done, unless that is nil, how it went.
func (p *pane) readDetail(done func(error)) {
	s, id := p.subject, p.screen.workspace
	s.detailErr = nil
	p.ask(func(ctx context.Context) func() {
		detail, err := api.ReadPull.Call(ctx, p.screen.Machine, service.Numbered{Workspace: id, Number: s.shown.Number})
		return func() {
			if s.detailErr = err; err == nil {
				s.detail, s.newest = &detail, detail.Pull
				p.description.SetText(detail.Body)
			}
			if done != nil {
				done(err)
			}
		}
	})
}
