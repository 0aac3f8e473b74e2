package github

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"perch/internal/base/latest"
)

// numbered is a list of issues, newest first, whose cursors are offsets.
type numbered struct {
	total, reads int
	fault        error
}

func (n *numbered) page(_ context.Context, after string) (Page[Issue], error) {
	n.reads++
	from, _ := strconv.Atoi(after)
	page, to := Page[Issue]{Total: n.total}, min(from+PageSize, n.total)
	for i := from; i < to; i++ {
		page.Items = append(page.Items, Issue{Number: n.total - i})
	}
	if to < n.total {
		page.Next = strconv.Itoa(to)
	}
	return page, n.fault
}

// watched is a feed on a fake clock, whose every page takes a second.
type watched struct {
	*Feed[Issue]
	t     *testing.T
	edits latest.Value[time.Time]
	shown latest.Value[Listing[Issue]]
	leave func()

	mu   sync.Mutex // guards list
	list numbered
}

func watch(t *testing.T, total int) *watched {
	w := &watched{t: t, list: numbered{total: total}}
	w.Feed = NewFeed(func(ctx context.Context, after string) (Page[Issue], error) {
		time.Sleep(time.Second)
		w.mu.Lock()
		defer w.mu.Unlock()
		return w.list.page(ctx, after)
	}, &w.edits)
	w.enter()
	return w
}

func (w *watched) enter() {
	var ctx context.Context
	ctx, w.leave = context.WithCancel(w.t.Context())
	go func() {
		for l := range w.Watch(ctx) {
			w.shown.Set(l)
		}
	}()
}

func (w *watched) change(do func(*numbered)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do(&w.list)
}

// after lets time pass, and checks how many pages were read in it and how many items then show.
func (w *watched) after(d time.Duration, reads, items int) Listing[Issue] {
	w.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	l := w.shown.Get()
	w.change(func(n *numbered) {
		w.t.Helper()
		if n.reads != reads || len(l.Items) != items {
			w.t.Fatalf("%d pages were read and %d items show; want %d and %d", n.reads, len(l.Items), reads, items)
		}
		n.reads = 0
	})
	return l
}

const moment = 5 * time.Second

func TestAFeedReadsOnlyWhileItIsWatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := watch(t, 3)
		if !w.after(0, 0, 0).Loading {
			t.Error("it does not say that it is loading")
		}
		w.after(moment, 1, 3)
		w.leave()
		w.after(moment, 0, 3)
		w.enter() // while what it has is fresh
		w.after(moment, 0, 3)
		w.after(pausePerPage, 1, 3)
		w.leave()
		w.after(time.Hour, 0, 3)
		w.enter()
		w.after(0, 0, 3)
		w.after(moment, 1, 3)
	})
}

func TestAFeedGrowsByOnePageAndKeepsItsLengthThroughARefresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := watch(t, 120)
		w.after(moment, 1, 50)
		w.change(func(n *numbered) { n.total++ }) // which pushes one on to the second page
		for range 3 {
			w.More()
			w.after(0, 0, 50)
		}
		w.after(moment, 1, 99)
		w.Refresh()
		if l := w.after(moment, 2, 100); l.Total != 121 || !l.More() {
			t.Errorf("it has a total of %d, and more: %v", l.Total, l.More())
		}
		w.More()
		w.after(moment, 1, 121)
		w.More()
		w.after(moment, 0, 121)
	})
}

func TestAnEditIsSeenEvenIfItComesDuringAReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := watch(t, 3)
		w.after(time.Second/2, 0, 0)
		w.edits.Set(time.Now())
		w.after(moment, 2, 3)
	})
}

func TestAFaultLeavesTheLastListAndItsAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := watch(t, 60)
		read := w.after(moment, 1, 50).Read
		w.change(func(n *numbered) { n.fault = unreachable("github.com", "no route") })
		w.More()
		if l := w.after(moment, 1, 50); l.Err == nil || l.Err.Kind != Offline || l.Read != read {
			t.Errorf("it was read at %v, and has the fault %v", l.Read, l.Err)
		}
		w.after(80*time.Second, 3, 50) // after 10, 20 and 40 seconds

		w.change(func(n *numbered) { n.fault = rateLimited(time.Now().Add(time.Hour)) })
		w.Refresh()
		w.after(moment, 1, 50)
		w.change(func(n *numbered) { n.fault = nil })
		w.More()
		w.after(time.Hour-2*moment, 0, 50)
		if l := w.after(2*moment, 2, 60); l.Err != nil || !l.Read.After(read) {
			t.Errorf("it was read at %v, and has the fault %v", l.Read, l.Err)
		}
	})
}

func TestAPageThatIsAskedForDuringAFaultComesAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := watch(t, 120)
		w.after(moment, 1, 50)
		w.change(func(n *numbered) { n.fault = unreachable("github.com", "no route") })
		w.Refresh()
		w.after(moment, 1, 50)
		w.change(func(n *numbered) { n.fault = nil })
		w.More()
		w.after(time.Second, 0, 50)
		w.after(firstRetry, 2, 100)
	})
}

func TestTakeGivesTheStartOfAListAndReadsNoMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list, limit := numbered{total: rapid.IntRange(0, 160).Draw(t, "total")}, rapid.IntRange(1, 160).Draw(t, "limit")
		page, err := Pager[Issue](list.page).ReadUpTo(t.Context(), limit)
		want := min(limit, list.total)
		inOrder := slices.IsSortedFunc(page.Items, func(a, b Issue) int { return b.Number - a.Number })
		if err != nil || len(page.Items) != want || page.Total != list.total || !inOrder || list.reads != max(want-1, 0)/PageSize+1 {
			t.Fatalf("%d of %d in %d pages, %v", len(page.Items), page.Total, list.reads, err)
		}
	})
}
