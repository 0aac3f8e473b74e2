package service

import (
	"context"
	"maps"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/persist"
)

// Problem is something wrong with the app as a whole, rather than with one session.
type Problem struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

// Problems collects what is wrong just now, by topic.
type Problems struct {
	list latest.Value[[]Problem]

	mu      sync.Mutex // guards byTopic
	byTopic map[string]Problem
}

// Report is a problem under its topic. One with no cause withdraws the topic's problem.
type Report struct {
	Topic string `json:"topic"`
	Problem
}

// NewReport returns the Report of an error, which may be nil.
func NewReport(topic string, cause error, fix string) Report {
	if cause == nil {
		return Report{Topic: topic}
	}
	return Report{topic, Problem{Cause: cause.Error(), Fix: fix}}
}

// Report replaces the problem under a topic. It does no I/O.
func (p *Problems) Report(_ context.Context, r Report) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byTopic == nil {
		p.byTopic = map[string]Problem{}
	}
	delete(p.byTopic, r.Topic)
	if r.Cause != "" {
		p.byTopic[r.Topic] = r.Problem
	}
	var list []Problem
	for _, topic := range slices.Sorted(maps.Keys(p.byTopic)) {
		list = append(list, p.byTopic[topic])
	}
	if !slices.Equal(list, p.list.Get()) {
		p.list.Set(list)
	}
	return nil
}

func (p *Problems) report(topic string, cause error, fix string) {
	_ = p.Report(context.Background(), NewReport(topic, cause, fix)) // it cannot fail
}

// follow reports an error for as long as it lasts, until ctx ends.
func (p *Problems) follow(ctx context.Context, group *sync.WaitGroup, topic string, cause latest.Reader[error], fix string) {
	p.report(topic, cause.Get(), fix) // ahead of the first command
	group.Go(func() {
		for err := range cause.Watch(ctx) {
			p.report(topic, err, fix)
		}
	})
}

// followEdited reports the errors of a file that the user may edit, with their effect, and reads it again while it has one.
func (p *Problems) followEdited(ctx context.Context, group *sync.WaitGroup, file persist.Watched, effect string) {
	p.followFile(ctx, group, file, effect, "") // an unknown key needs no advice
}

// followStored is followEdited for a file that only Perch writes.
func (p *Problems) followStored(ctx context.Context, group *sync.WaitGroup, file persist.Watched, effect string) {
	p.followFile(ctx, group, file, effect, "Check that nothing is missing.")
}

func (p *Problems) followFile(ctx context.Context, group *sync.WaitGroup, file persist.Watched, effect, adviceOnWarning string) {
	p.follow(ctx, group, file.Path(), file.Err(), untilFixed(effect))
	p.follow(ctx, group, file.Path()+" warning", file.Warning(), adviceOnWarning)
	group.Go(func() { persist.Retry(ctx, file) })
}

func untilFixed(effect string) string { return "Until this is fixed, " + effect + "." }
