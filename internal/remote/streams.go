package remote

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"perch/internal/api"
	"perch/internal/service"
	"perch/sessions/search"
)

// resuming keeps a stream of snapshots going across lost links. In between it has the value that says so.
func resuming[Request, Value any](m *Machines, stream api.Stream[Request, Value], failed func(cause string) Value) {
	m.staying[stream.String()] = true
	stream.Handle(m.Client, func(ctx context.Context, request Request) iter.Seq[Value] {
		name, err := m.machineFor("", &request)
		switch {
		case err != nil:
			return slices.Values([]Value{failed(err.Error())})
		case name == "":
			return stream.Watch(ctx, m.own, request)
		}
		unqualify(&request, name)
		return func(yield func(Value) bool) {
			for ctx.Err() == nil {
				changed := m.views.Changed()
				if v, _ := m.view(name); v.client != nil {
					for value := range stream.Watch(ctx, v.client, request) {
						if !yield(value) {
							return
						}
					}
				}
				if ctx.Err() != nil || !yield(failed(fmt.Sprint(name, " ", api.ErrUnreachable))) {
					return
				}
				select {
				case <-changed:
				case <-ctx.Done():
				}
			}
		}
	})
}

// takeStep tells a step that never began from one whose end was not heard.
func (m *Machines) takeStep(ctx context.Context, r service.StepRequest) iter.Seq[service.StepEvent] {
	client, err := m.clientFor(&r)
	if err != nil {
		return slices.Values([]service.StepEvent{{Result: &service.StepResult{Error: err.Error()}}})
	}
	return api.TakeStep.Watch(ctx, client, r)
}

// search looks on every machine at once, and yields what all have found so far. One that does not finish is named in the Warning.
func (m *Machines) search(ctx context.Context, q search.Query) iter.Seq[search.Results] {
	views := append([]view{{client: m.own}}, m.views.Get()...)
	if len(views) == 1 {
		return api.Search.Watch(ctx, m.own, q)
	}
	type report struct {
		from int
		search.Results
	}
	return func(yield func(search.Results) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		reports := make(chan report)
		for i, v := range views {
			go v.search(ctx, q, func(r search.Results) {
				select {
				case reports <- report{i, r}:
				case <-ctx.Done():
				}
			})
		}
		for each := make([]search.Results, len(views)); ; {
			select {
			case <-ctx.Done():
				return
			case r := <-reports:
				each[r.from] = r.Results
			}
			if all := combine(each, q.Limit); !yield(all) || all.Done {
				return
			}
		}
	}
}

// search reports results that are Done last, whatever becomes of the link.
func (v view) search(ctx context.Context, q search.Query, report func(search.Results)) {
	var last search.Results
	if v.client != nil {
		for last = range api.Search.Watch(ctx, v.client, q) {
			report(last)
		}
	}
	if !last.Done {
		report(search.Results{Hits: last.Hits, Percent: 100, Done: true, Warning: cmp.Or(v.name, "this machine") + " could not be searched"})
	}
}

func combine(each []search.Results, limit int) search.Results {
	all := search.Results{Percent: 100, Done: true}
	for _, r := range each {
		all.Hits = append(all.Hits, r.Hits...)
		all.Percent, all.Done, all.More, all.Warning = min(all.Percent, r.Percent), all.Done && r.Done, all.More || r.More, cmp.Or(all.Warning, r.Warning)
	}
	slices.SortStableFunc(all.Hits, func(a, b search.Hit) int { return b.At.Compare(a.At) })
	if limit > 0 && len(all.Hits) > limit {
		all.Hits, all.More = all.Hits[:limit], true
	}
	return all
}
