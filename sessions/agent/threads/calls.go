package threads

import (
	"context"
	"errors"
	"sync"
)

var errHungUp = errors.New("the agent no longer answers")

// Calls pairs the calls made to an agent with their results, which arrive among its events. The zero Calls is ready to use.
type Calls[Result any] struct {
	mu      sync.Mutex // guards the fields below
	serial  int
	waiting map[int]chan Result
	ended   bool
}

// Make has write send a call with a new serial number, and waits for its result.
func (c *Calls[Result]) Make(ctx context.Context, write func(serial int) error) (none Result, err error) {
	serial, results := c.add()
	defer c.remove(serial)
	if results == nil {
		return none, errHungUp
	}
	if err := write(serial); err != nil {
		return none, err
	}
	select {
	case result, answered := <-results:
		if !answered {
			return none, errHungUp
		}
		return result, nil
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Finish gives a call its result, if it still waits.
func (c *Calls[Result]) Finish(serial int, result Result) {
	if results := c.remove(serial); results != nil {
		results <- result
	}
}

// End fails every call, now and later.
func (c *Calls[Result]) End() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, results := range c.waiting {
		close(results)
	}
	c.waiting, c.ended = nil, true
}

func (c *Calls[Result]) add() (serial int, results chan Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return 0, nil
	}
	if c.waiting == nil {
		c.waiting = map[int]chan Result{}
	}
	c.serial++
	c.waiting[c.serial] = make(chan Result, 1)
	return c.serial, c.waiting[c.serial]
}

func (c *Calls[Result]) remove(serial int) chan Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.waiting, serial)
	return c.waiting[serial]
}
