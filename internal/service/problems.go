package service

import (
	"maps"
	"slices"
	"sync"

	"perch/internal/base/latest"
)

// Problem is something wrong with the app as a whole, rather than with one session.
type Problem struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

type problems struct {
	list latest.Value[[]Problem]

	mu      sync.Mutex // guards byTopic
	byTopic map[string]Problem
}

// Problems is what is wrong just now.
func (a *Actions) Problems() latest.Reader[[]Problem] { return &a.problems.list }

// Report replaces the problem under a topic. A nil cause withdraws it.
func (a *Actions) Report(topic string, cause error, fix string) {
	p := &a.problems
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byTopic == nil {
		p.byTopic = map[string]Problem{}
	}
	delete(p.byTopic, topic)
	if cause != nil {
		p.byTopic[topic] = Problem{Cause: cause.Error(), Fix: fix}
	}
	var list []Problem
	for _, topic := range slices.Sorted(maps.Keys(p.byTopic)) {
		list = append(list, p.byTopic[topic])
	}
	if !slices.Equal(list, p.list.Get()) {
		p.list.Set(list)
	}
}
