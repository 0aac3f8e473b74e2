package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"math"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"perch/internal/base/match"
	"perch/sessions/history"
)

const (
	// MaxHits is the highest Limit.
	MaxHits = 10_000
	// reportInterval is how often a search that has parts to build tells of what it has.
	reportInterval = 100 * time.Millisecond
	maxWorkers     = 4
)

// Query asks for the newest prompts and replies that have all of some words.
type Query struct {
	Words string `json:"words"`
	Limit int    `json:"limit"`
	// PerConversation, if set, limits the hits in each.
	PerConversation int `json:"per_conversation,omitempty"`
}

// Results is what a search has found so far.
type Results struct {
	// Hits are newest first.
	Hits []Hit `json:"hits"`
	// Percent is how much of the transcripts has been searched, and Done says that these results are the last.
	Percent int  `json:"percent"`
	Done    bool `json:"done"`
	// More says that the Limit left hits out.
	More bool `json:"more,omitempty"`
	// Warning is the first thing that could not be read or saved.
	Warning string `json:"warning,omitempty"`
}

// job is one part to search. Its part is nil until that is known to be up to date.
type job struct {
	transcript *transcript
	number     int
	part       *part
}

// candidate is a message that the index says has the words.
type candidate struct {
	transcript *transcript
	position   history.Position
	at         int64
}

// run is one search.
type run struct {
	index *Index
	query Query
	terms []match.Term
	// hits has the candidates that were read, or nil for one that proved not to match.
	hits map[candidate]*Hit

	mu   sync.Mutex // guards the fields below
	jobs []job
	// best has one more than the limit, to tell that there are more.
	best        []candidate
	done, total int
	failure     error
}

// Search yields results until they are Done, or ctx ends. What it has built by then is kept for the next.
func (x *Index) Search(ctx context.Context, sources []Source, q Query) iter.Seq[Results] {
	return func(yield func(Results) bool) {
		q.Limit = min(max(q.Limit, 1), MaxHits)
		r := &run{index: x, query: q, terms: match.Terms(q.Words), hits: map[candidate]*Hit{}}
		if len(r.terms) > 0 {
			r.plan(sources)
		}
		ctx, cancel := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()
		for range min(runtime.GOMAXPROCS(0), maxWorkers) {
			workers.Go(func() { r.work(ctx) })
		}
		finished := make(chan struct{})
		go func() { workers.Wait(); close(finished) }()

		ticker := time.NewTicker(reportInterval)
		defer ticker.Stop()
		for {
			select {
			case <-finished:
				if ctx.Err() == nil {
					yield(r.results(true))
				}
				return
			case <-ticker.C:
				if !yield(r.results(false)) {
					return
				}
			}
		}
	}
}

// plan lists the parts that are ready and may match, and then those to build. Both are newest first.
func (r *run) plan(sources []Source) {
	transcripts, err := r.index.stat(sources)
	r.failure = cmp.Or(err, r.index.prune(transcripts))
	var unready []job
	for _, t := range transcripts {
		r.total += t.parts
		for number := t.parts - 1; number >= 0; number-- {
			switch p := r.index.current(t, number); {
			case p == nil:
				unready = append(unready, job{t, number, nil})
			case p.filter.mayHave(r.terms):
				r.jobs = append(r.jobs, job{t, number, p})
			default:
				r.done++
			}
		}
	}
	slices.SortFunc(r.jobs, func(a, b job) int { return cmp.Compare(b.part.Newest, a.part.Newest) })
	r.jobs = append(r.jobs, unready...)
}

func (r *run) work(ctx context.Context) {
	var buffer []byte
	for ctx.Err() == nil {
		j, oldest, ok := r.take()
		if !ok {
			return
		}
		text, err := r.textOf(j, oldest, buffer)
		r.add(r.scan(j.transcript, text, oldest), err)
		if cap(text) > cap(buffer) {
			buffer = text
		}
	}
}

// take returns the next job, and the time before which a message can no longer be among the best.
func (r *run) take() (j job, oldest int64, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.jobs) == 0 {
		return j, 0, false
	}
	j, r.jobs, oldest = r.jobs[0], r.jobs[1:], math.MinInt64
	if len(r.best) > r.query.Limit {
		oldest = r.best[r.query.Limit].at
	}
	return j, oldest, true
}

// textOf returns nothing if the part cannot have a hit.
func (r *run) textOf(j job, oldest int64, buffer []byte) (text []byte, err error) {
	if j.part == nil {
		j.part, text, err = r.index.update(j.transcript, j.number)
		if text != nil || err != nil {
			return text, err
		}
	}
	if j.part.Newest < oldest || !j.part.filter.mayHave(r.terms) {
		return nil, nil
	}
	text, err = j.part.readText(r.index.path(partKey{j.transcript.Path, j.number}), buffer)
	if err != nil {
		_, text, err = r.index.build(j.transcript, j.number)
	}
	return text, err
}

func (r *run) scan(t *transcript, text []byte, oldest int64) (found []candidate) {
	longest := []byte(r.terms[0])
	for {
		i := bytes.Index(text, longest)
		if i < 0 {
			return found
		}
		var line []byte
		line, text, _ = bytes.Cut(text[bytes.LastIndexByte(text[:i], '\n')+1:], []byte{'\n'})
		numbers, words, _ := bytes.Cut(line, []byte{'\t'})
		if !hasAll(words, r.terms) {
			continue
		}
		var n [3]int64
		for i, field := range bytes.SplitN(numbers, []byte{' '}, len(n)) {
			n[i], _ = strconv.ParseInt(string(field), 10, 64) // the text has passed its checksum
		}
		if n[2] >= oldest {
			found = append(found, candidate{t, history.Position{Offset: n[0], Index: int(n[1])}, n[2]})
		}
	}
}

func hasAll(folded []byte, terms []match.Term) bool {
	return !slices.ContainsFunc(terms, func(term match.Term) bool { return !bytes.Contains(folded, []byte(term)) })
}

// add notes the outcome of a job.
func (r *run) add(found []candidate, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done++
	if r.failure == nil && !errors.Is(err, fs.ErrNotExist) {
		r.failure = err
	}
	if len(found) == 0 {
		return
	}
	best := slices.Concat(r.best, found) // a copy, as results reads the last without the lock
	slices.SortFunc(best, func(a, b candidate) int {
		if a.at != b.at {
			return cmp.Compare(b.at, a.at)
		}
		return cmp.Or(cmp.Compare(a.transcript.Path, b.transcript.Path), b.position.Compare(a.position))
	})
	if limit := r.query.PerConversation; limit > 0 {
		counts := map[*transcript]int{}
		best = slices.DeleteFunc(best, func(c candidate) bool {
			counts[c.transcript]++
			return counts[c.transcript] > limit
		})
	}
	r.best = best[:min(len(best), r.query.Limit+1)]
}

func (r *run) results(done bool) Results {
	r.mu.Lock()
	best, results := r.best, Results{Done: done, Percent: 100}
	if r.total > 0 {
		results.Percent = 100 * r.done / r.total
	}
	if r.failure != nil {
		results.Warning = r.failure.Error()
	}
	r.mu.Unlock()
	results.More = len(best) > r.query.Limit
	results.Hits = r.read(best[:min(len(best), r.query.Limit)])
	return results
}
