package github

import (
	"sync"
	"time"
)

// smallPageLifetime is how long a smaller page is kept to. Every request that times out costs ten seconds, and counts against the rate limit.
const smallPageLifetime = time.Hour

// Throttle remembers how GitHub has asked to be called. The zero Throttle is ready, and safe for concurrent use.
type Throttle struct {
	mu    sync.Mutex        // guards the fields below
	waits map[string]*Error // by caller
	sizes map[string]smallPage
}

type smallPage struct {
	size  int
	until time.Time
}

// wait returns the error that caller was told to wait after, until that time is up.
func (p *Throttle) wait(caller string) *Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if failure := p.waits[caller]; failure != nil && time.Now().Before(failure.Until) {
		return failure
	}
	return nil
}

func (p *Throttle) setWait(caller string, failure *Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waits == nil {
		p.waits = map[string]*Error{}
	}
	p.waits[caller] = failure
}

// FitPage calls read with a size of page, and again with a smaller one for as long as GitHub runs out of time.
// The size that worked for a list is where the next call for that list starts.
func (p *Throttle) FitPage(list string, full int, read func(size int) error) error {
	start := p.size(list, full)
	size, err := start, read(start)
	for timedOut(err) && size > 1 {
		size = max(size/4, 1)
		err = read(size)
	}
	if size < start && (!timedOut(err) || AsError(err).Kind == Incomplete) {
		p.setSize(list, size)
	}
	return err
}

func (p *Throttle) size(list string, full int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if small := p.sizes[list]; time.Now().Before(small.until) {
		return min(small.size, full)
	}
	return full
}

func (p *Throttle) setSize(list string, size int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sizes == nil {
		p.sizes = map[string]smallPage{}
	}
	p.sizes[list] = smallPage{size, time.Now().Add(smallPageLifetime)}
}
