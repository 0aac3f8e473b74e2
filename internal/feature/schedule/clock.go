package schedule

import (
	"sync"
	"time"
)

// Clock returns the time of day, with no monotonic reading, as that leaves out
// sleep. Its Location is the same pointer until the zone changes.
type Clock func() time.Time

// SystemClock returns the machine's Clock. Unlike time.Local, which is read once, it follows a change of zone.
func SystemClock() Clock {
	zones := &zoneCache{read: readZone, parse: parseZone}
	return func() time.Time { return time.Now().Round(0).In(zones.current()) }
}

// zoneCache parses the system's description of its zone only when that has changed.
type zoneCache struct {
	read  func() (string, error)
	parse func(string) (*time.Location, error)

	mu     sync.Mutex // guards the fields below
	source string
	zone   *time.Location
}

// current keeps the last good zone while there is no other, as when its file is being replaced.
func (c *zoneCache) current() *time.Location {
	source, err := c.read()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && source != c.source {
		if zone, err := c.parse(source); err == nil {
			c.source, c.zone = source, zone
		}
	}
	if c.zone == nil {
		return time.Local
	}
	return c.zone
}
