package github

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"perch/internal/base/latest"
	"perch/internal/tool/gh"
)

// Every reading counts against the user's rate limit, so a list is read this often for each of its pages.
const (
	pausePerPage = 30 * time.Second
	firstRetry   = 10 * time.Second
	longestPause = 5 * time.Minute
)

// Item is what a list holds. Its ID is the same in every reading.
type Item interface{ ID() string }

// Page is one reading of a part of a list.
type Page[T Item] struct {
	Repo  gh.Repo
	Items []T
	Total int
	// Next is the cursor of the page that follows, if one does.
	Next string
	// Missing is why GitHub left out some items, or some of what it knows of them.
	Missing *Error
}

// Listing is a list as far as it has been read. It is never modified once published.
type Listing[T Item] struct {
	// Page has the items of every page so far. Total counts those that are not read yet too.
	Page[T]
	// Read is when its oldest part was read, and is zero until the first reading succeeds.
	Read    time.Time
	Loading bool
	// Err is why the last reading failed. The rest is then from the one before.
	Err *Error

	// wanted is more than pages while one that was asked for has failed.
	pages, wanted, failures int
	tried                   time.Time
}

// More reports whether there are pages that have not been read.
func (l Listing[T]) More() bool { return l.Next != "" }

// Pager reads the page after a cursor, or with none, the first.
type Pager[T Item] func(ctx context.Context, after string) (Page[T], error)

// ReadUpTo reads pages until it has limit items, or all that there are.
func (p Pager[T]) ReadUpTo(ctx context.Context, limit int) (Page[T], error) {
	l, err := p.extend(ctx, Listing[T]{}, (limit-1)/PageSize+1)
	l.Items = l.Items[:min(len(l.Items), limit)]
	return l.Page, err
}

// extend reads on until l has that many pages. An item that has slipped to a later page is not listed twice.
func (p Pager[T]) extend(ctx context.Context, l Listing[T], pages int) (Listing[T], error) {
	items, seen := slices.Clone(l.Items), map[string]bool{}
	for _, item := range items {
		seen[item.ID()] = true
	}
	for ; l.pages == 0 || l.pages < pages && l.More(); l.pages++ {
		page, err := p.full(ctx, l.Next)
		if err != nil {
			return l, err
		}
		for _, item := range page.Items {
			if !seen[item.ID()] {
				items, seen[item.ID()] = append(items, item), true
			}
		}
		page.Missing = cmp.Or(l.Missing, page.Missing)
		l.Page, l.Items = page, items
	}
	return l, nil
}

// full makes up a page of PageSize from smaller ones.
func (p Pager[T]) full(ctx context.Context, after string) (Page[T], error) {
	all, err := p(ctx, after)
	for reads := 1; err == nil && all.Next != "" && max(len(all.Items), reads) < PageSize; reads++ {
		var more Page[T]
		more, err = p(ctx, all.Next)
		more.Items, more.Missing = append(all.Items, more.Items...), cmp.Or(all.Missing, more.Missing)
		all = more
	}
	return all, err
}

// Feed keeps a list fresh while it is watched, and costs nothing while it is not.
// It remembers the list from one watch to the next. More and Refresh never block.
type Feed[T Item] struct {
	pager         Pager[T]
	edits         latest.Reader[time.Time]
	more, refresh chan struct{}
	last          atomic.Pointer[Listing[T]]
}

// NewFeed returns a Feed that reads nothing until Watch. Edits is when the app last changed something on GitHub.
func NewFeed[T Item](pager Pager[T], edits latest.Reader[time.Time]) *Feed[T] {
	f := &Feed[T]{pager: pager, edits: edits, more: make(chan struct{}, 1), refresh: make(chan struct{}, 1)}
	f.last.Store(&Listing[T]{})
	return f
}

// More asks for the next page. It may be called on every scroll: while a page is on
// its way it does nothing, and after an error the page waits until GitHub answers
// again.
func (f *Feed[T]) More() {
	if l := f.last.Load(); l.More() && l.wanted <= l.pages {
		signal(f.more)
	}
}

// Refresh asks for the list to be read again now.
func (f *Feed[T]) Refresh() { signal(f.refresh) }

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Watch yields the list now, and before and after each reading, until ctx ends.
func (f *Feed[T]) Watch(ctx context.Context) iter.Seq[Listing[T]] {
	return func(yield func(Listing[T]) bool) {
		for ctx.Err() == nil {
			l, onward := *f.last.Load(), false
			edited, edits := f.edits.Next()
			if wait := time.Until(l.nextRead()); wait > 0 && !edited.After(l.tried) {
				if !yield(l) {
					return
				}
				more := f.more
				if l.Err != nil {
					more = nil
				}
				select {
				case <-more:
					onward = true
				case <-f.refresh:
				case <-edits:
				case <-time.After(wait):
				case <-ctx.Done():
					return
				}
			}
			loading := l
			loading.Loading = true
			if !yield(loading) {
				return
			}
			l = f.read(ctx, l, onward)
			if ctx.Err() == nil {
				f.last.Store(&l)
			}
		}
	}
}

func (f *Feed[T]) read(ctx context.Context, before Listing[T], onward bool) Listing[T] {
	from, pages := Listing[T]{Read: time.Now(), tried: time.Now()}, max(before.pages, before.wanted)
	if onward {
		from, pages = before, pages+1
		defer drain(f.more)
	} else {
		drain(f.refresh)
	}
	l, err := f.pager.extend(ctx, from, pages)
	if err != nil {
		l = before
		l.Err, l.wanted, l.failures, l.tried = AsError(err), pages, l.failures+1, time.Now()
	}
	return l
}

func drain(c chan struct{}) {
	select {
	case <-c:
	default:
	}
}

func (l Listing[T]) nextRead() time.Time {
	if l.Err == nil {
		return l.tried.Add(min(time.Duration(l.pages)*pausePerPage, longestPause))
	}
	retry := l.tried.Add(min(firstRetry<<min(l.failures-1, 8), longestPause))
	if l.Err.Until.After(retry) {
		return l.Err.Until
	}
	return retry
}
