package schedule

import (
	"time"

	"github.com/robfig/cron/v3"
)

// Rule says at which times of the local clock a job runs. The zero Rule never does.
type Rule struct {
	text, description string
	times             *cron.SpecSchedule
}

// String is the rule in its standard spelling, which Parse takes: "daily 03:00".
func (r Rule) String() string { return r.text }

// Describe is the rule in words: "Daily at 03:00".
func (r Rule) Describe() string { return r.description }

// IsZero reports whether the rule never runs.
func (r Rule) IsZero() bool { return r.times == nil }

// Next returns the first slot after a time, in that time's zone, or zero if there is none.
//
// Given a zone, cron drops a slot in a skipped hour and gives one in a repeated hour
// twice. So it works on the clock's readings alone, and each is then placed in the zone.
func (r Rule) Next(after time.Time) time.Time {
	if r.IsZero() {
		return time.Time{}
	}
	for reading := r.times.Next(wall(after)); !reading.IsZero(); reading = r.times.Next(reading) {
		if slot := firstInstantAt(reading, after.Location()); slot.After(after) {
			return slot
		}
	}
	return time.Time{}
}

// Upcoming returns the next n slots after a time.
func (r Rule) Upcoming(after time.Time, n int) (slots []time.Time) {
	for slot := r.Next(after); !slot.IsZero() && len(slots) < n; slot = r.Next(slot) {
		slots = append(slots, slot)
	}
	return slots
}

// everyHour reports whether the rule sets a pace, rather than times of day.
func (r Rule) everyHour() bool {
	const all = 1<<24 - 1
	return r.times.Hour&all == all
}

func offset(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// wall returns what t's clock reads, as the time at which one in UTC reads the same.
func wall(t time.Time) time.Time { return t.UTC().Add(offset(t)) }

// firstInstantAt returns the first moment at which the zone's clock shows a reading, or jumps over it.
func firstInstantAt(reading time.Time, zone *time.Location) time.Time {
	const margin = 26 * time.Hour // more than any offset, and less than lies between two changes
	early := reading.Add(-offset(reading.Add(-margin).In(zone))).In(zone)
	if wall(early).Equal(reading) {
		return early
	}
	if late := reading.Add(-offset(early)).In(zone); wall(late).Equal(reading) {
		return late
	}
	jump, _ := early.ZoneBounds()
	return jump
}
