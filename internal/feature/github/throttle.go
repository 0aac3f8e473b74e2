package github

import (
	"sync"
	"time"
)

// smallPageLifetime is how long a smaller page is kept to. Every request that times out costs ten seconds, and counts against the rate limit.
const smallPageLifetime = time.Hour

// Pace remembers how GitHub has asked to be called. The zero Pace is ready, and safe for concurrent use.
type Pace struct {
	mu    sync.Mutex        // guards the fields below
	waits map[string]*Fault // by caller
	sizes map[string]smallPage
}

type smallPage struct {
	size  int
	until time.Time
}

// wait returns the fault that caller was told to wait after, until that time is up.
func (p *Pace) wait(caller string) *Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	if fault := p.waits[caller]; fault != nil && time.Now().Before(fault.Until) {
		return fault
	}
	return nil
}

func (p *Pace) setWait(caller string, fault *Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waits == nil {
		p.waits = map[string]*Fault{}
	}
	p.waits[caller] = fault
}

// Fit calls read with a size of page, and again with a smaller one for as long as GitHub runs out of time.
// The size that worked for a list is where the next call for that list starts.
func (p *Pace) Fit(list string, full int, read func(size int) error) error {
	start := p.size(list, full)
	size, err := start, read(start)
	for timedOut(err) && size > 1 {
		size = max(size/4, 1)
		err = read(size)
	}
	if size < start && (!timedOut(err) || FaultOf(err).Kind == Incomplete) {
		p.setSize(list, size)
	}
	return err
}

func (p *Pace) size(list string, full int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if small := p.sizes[list]; time.Now().Before(small.until) {
		return min(small.size, full)
	}
	return full
}

func (p *Pace) setSize(list string, size int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sizes == nil {
		p.sizes = map[string]smallPage{}
	}
	p.sizes[list] = smallPage{size, time.Now().Add(smallPageLifetime)}
}
