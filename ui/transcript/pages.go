package transcript

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions/history"
)

const (
	// readAhead is how many screens are kept ready on each side of the view.
	readAhead = 2
	// maxFollowed is how many messages pile up while the end is followed, before the older ones are let go.
	maxFollowed = 2000
)

// pages is the stretch of a conversation that has been read.
type pages struct {
	rows     []*row
	from, to int64
	// ready says that there is a stretch, and last that it reached the end when the transcript had the size seen.
	ready, last bool
	seen        int64
}

// SetActive starts or stops following the conversation. It starts at the end.
func (p *Panel) SetActive(active bool) {
	if active == (p.ctx.Err() == nil) {
		return
	}
	p.stop()
	p.pages, p.state, p.failure, p.cancelRead = pages{}, nil, "", nil
	p.thread.SetItems(nil)
	p.find.close()
	if !active {
		return
	}
	p.ctx, p.stop = context.WithCancel(p.life)
	ctx := p.ctx
	go func() {
		for state := range api.WatchHistory.Watch(ctx, p.config.Machine, p.config.Conversation) {
			p.deliver(ctx, func() { p.observe(state) })
		}
		p.deliver(ctx, func() { p.fail("the connection to the app was lost") })
	}()
	p.draw()
}

// deliver runs f on the UI thread, unless ctx has ended by then.
func (p *Panel) deliver(ctx context.Context, f func()) {
	p.config.Do(func() {
		if ctx.Err() == nil {
			f()
		}
	})
}

func (p *Panel) retry() {
	p.SetActive(false)
	p.SetActive(true)
}

func (p *Panel) fail(cause string) {
	p.failure = cause
	p.draw()
}

func (p *Panel) observe(state service.HistoryState) {
	before := p.state
	p.state = &state
	switch {
	case state.Error != "":
		p.fail(state.Error)
	case before != nil && (before.Generation != state.Generation || p.failure != ""):
		p.pages.ready = false
		p.showEnd()
		p.find.search()
	case !p.pages.ready && p.cancelRead == nil:
		p.showEnd()
	default:
		p.fill()
	}
	p.find.catchUp()
}

func (p *Panel) showEnd() {
	if p.pages.ready && p.pages.last && len(p.pages.rows) <= maxFollowed {
		p.thread.Follow(true)
		p.fill()
		return
	}
	p.jump(service.Before, service.HistoryEnd, func() { p.thread.Follow(true) })
}

func (p *Panel) showStart() {
	top := func() { p.thread.Scroll(fyne.KeyHome) }
	if p.pages.from > 0 {
		p.jump(service.After, 0, top)
	} else {
		top()
	}
}

// showMatch reads the page of a match if it must.
func (p *Panel) showMatch(m history.Match) {
	reveal := func() {
		switch r := rowAt(p.pages.rows, m.Position); {
		case r == nil:
		case r.call != nil: // the call's own marks come first
			p.thread.Reveal(r.call.item, len(p.find.term.In(r.call.Tool+" "+r.call.Summary+"\n"+r.call.Text)))
		default:
			p.thread.Reveal(r.item, m.Nth)
		}
	}
	if rowAt(p.pages.rows, m.Position) == nil {
		p.jump(service.Around, m.Offset, reveal)
		return
	}
	p.abandonRead()
	reveal()
	p.fill()
}

// jump reads a page in place of all the others.
func (p *Panel) jump(side service.Side, offset int64, then func()) {
	p.read(side, offset, func(read pages) {
		p.pages = read
		p.thread.Follow(false)
		p.thread.SetItems(itemsOf(read.rows))
		then()
	})
}

// fill reads on, to whichever side the view is near.
func (p *Panel) fill() {
	defer p.draw()
	above, below := p.thread.Beyond()
	switch have := &p.pages; {
	case p.cancelRead != nil || !have.ready || p.failure != "":
	case p.thread.Following() && len(have.rows) > maxFollowed:
		p.showEnd()
	case below < readAhead && (!have.last || p.state != nil && p.state.Size != have.seen):
		p.read(service.After, have.to, func(read pages) {
			have.to, have.last, have.seen = read.to, read.last, read.seen
			p.setRows(slices.Concat(have.rows, read.rows))
		})
	case above < readAhead && have.from > 0 && p.thread.Size().Height > 0:
		p.read(service.Before, have.from, func(read pages) {
			have.from = read.from
			p.setRows(slices.Concat(read.rows, have.rows))
		})
	}
}

func (p *Panel) setRows(rows []*row) {
	if len(rows) == len(p.pages.rows) {
		return
	}
	for _, call := range pair(rows) {
		old := call.item
		call.item = call.newItem(time.Now())
		p.thread.Replace(old, call.item)
	}
	p.pages.rows = rows
	p.thread.SetItems(itemsOf(rows))
}

func (p *Panel) abandonRead() {
	if p.cancelRead != nil {
		p.cancelRead()
	}
	p.cancelRead = nil
}

// read takes the place of any reading that is on its way.
func (p *Panel) read(side service.Side, offset int64, got func(pages)) {
	p.abandonRead()
	ctx, cancel := context.WithCancel(p.ctx)
	p.cancelRead = cancel
	var seen int64
	if p.state != nil {
		seen = p.state.Size
	}
	go func() {
		page, err := api.ReadHistory.Call(ctx, p.config.Machine, service.HistoryQuery{ConversationRef: p.config.Conversation, Side: side, Offset: offset})
		rows := newRows(page, time.Now())
		p.deliver(ctx, func() {
			p.abandonRead()
			if err != nil {
				p.fail(err.Error())
				return
			}
			p.failure = ""
			got(pages{rows: rows, from: page.From, to: page.To, ready: true, last: page.Last, seen: seen})
			p.fill()
		})
	}()
}

// scrolled follows the end again once the user has come back to it.
func (p *Panel) scrolled() {
	if _, below := p.thread.Beyond(); below*p.thread.Size().Height < 1 && p.pages.last {
		p.thread.Follow(true)
	}
	p.fill()
}
