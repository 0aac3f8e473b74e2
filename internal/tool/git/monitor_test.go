package git

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/base/latest"
)

// slowGit takes a set time over each run, and reports the number of runs as lines added.
type slowGit struct {
	*Monitor
	runs, running atomic.Int32
}

func monitorSlowGit(t *testing.T, each time.Duration) *slowGit {
	g := &slowGit{}
	g.Monitor = NewMonitor(func(ctx context.Context, _ Checkout) (Status, error) {
		g.running.Add(1)
		defer g.running.Add(-1)
		run := g.runs.Add(1)
		await(ctx, time.After(each))
		return Status{Added: int(run)}, ctx.Err()
	}, slog.New(slog.DiscardHandler))
	t.Cleanup(g.Close)
	return g
}

func (g *slowGit) after(t *testing.T, d time.Duration, runs, running int32) {
	t.Helper()
	time.Sleep(d)
	synctest.Wait()
	if g.runs.Load() != runs || g.running.Load() != running {
		t.Fatalf("%d runs began and %d go on, want %d and %d", g.runs.Load(), g.running.Load(), runs, running)
	}
}

func follow(t *testing.T, m *Monitor, dir string) latest.Reader[Status] {
	status, release := m.Follow(dir)
	t.Cleanup(release)
	return status
}

func pretendCheckout(t *testing.T) string {
	r := repo{t: t, dir: t.TempDir()}
	r.write(".git/HEAD", "")
	return r.dir
}

func TestBurstIsOneRunAndRestIsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, dir := monitorSlowGit(t, time.Millisecond), pretendCheckout(t)
		for range 10 {
			follow(t, g.Monitor, dir)
			time.Sleep(settleTime / 20)
		}
		g.after(t, time.Hour, 1, 0)
	})
}

func TestChangeDuringARunIsReadAfterARest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const each = 3 * time.Second
		g, dir := monitorSlowGit(t, each), pretendCheckout(t)
		first := follow(t, g.Monitor, dir)
		g.after(t, settleTime, 1, 1)
		follow(t, g.Monitor, dir)
		g.after(t, each+cooldownFactor*each, 1, 0)
		g.after(t, time.Hour, 2, 0)
		if got := first.Get().Added; got != 2 {
			t.Errorf("the first follower has run %d", got)
		}
	})
}

func TestRunsAreBoundedInNumberAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := monitorSlowGit(t, time.Hour)
		for range maxRuns + 1 {
			follow(t, g.Monitor, pretendCheckout(t))
		}
		g.after(t, settleTime, maxRuns, maxRuns)
		g.after(t, statusTimeout, maxRuns+1, 1)
	})
}

func TestLastReleaseEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, dir := monitorSlowGit(t, time.Hour), pretendCheckout(t)
		_, first := g.Follow(dir)
		_, second := g.Follow(dir)
		first()
		g.after(t, settleTime, 1, 1)
		second()
		g.after(t, 0, 1, 0)
	})
}

func TestFolderThatIsGoneRunsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := monitorSlowGit(t, time.Millisecond)
		follow(t, g.Monitor, pretendCheckout(t)+"/gone")
		g.after(t, time.Hour, 0, 0)
	})
}

func TestCommitsAndCheckoutsShowByThemselves(t *testing.T) {
	r := newRepo(t)
	r.write("a", "1\n")
	r.git("add", "a")
	m := NewMonitor(func(ctx context.Context, c Checkout) (Status, error) { return r.program.Status(ctx, c) }, slog.New(slog.DiscardHandler))
	must(t, m.Watch())
	t.Cleanup(m.Close)
	status := follow(t, m, r.dir)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	awaitStatus := func(want Status) {
		t.Helper()
		for got := range status.Watch(ctx) {
			if want.Position = got.Position; got == want {
				return
			}
		}
		t.Fatalf("got %+v, want %+v", status.Get(), want)
	}

	awaitStatus(Status{Branch: "main", Dirty: true, Added: 1})
	r.git("commit", "-m", "a")
	awaitStatus(Status{Branch: "main"})
	r.git("checkout", "-b", "graft")
	awaitStatus(Status{Branch: "graft"})
}
