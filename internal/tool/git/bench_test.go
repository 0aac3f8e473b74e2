package git

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"perch/internal/base/latest"
)

// BenchmarkSharedStatus has 50 sessions, each in its own folder of one repository
// of 20,000 files, all ask for its status. An op lasts until every one has it.
func BenchmarkSharedStatus(b *testing.B) {
	const sessions, filesEach = 50, 400
	r := newRepo(b)
	for i := range sessions * filesEach {
		r.write(fmt.Sprintf("%d/%d", i%sessions, i), "apples\n")
	}
	// Git reads through any file that is no older than its index.
	must(b, filepath.WalkDir(r.dir, func(path string, _ os.DirEntry, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	}))
	r.git("add", ".")
	r.git("commit", "--quiet", "-m", "Plant")

	var runs, inGit atomic.Int64
	var asking time.Duration
	m := NewMonitor(func(ctx context.Context, c Checkout) (Status, error) {
		defer func(began time.Time) { runs.Add(1); inGit.Add(int64(time.Since(began))) }(time.Now())
		return r.program.Status(ctx, c)
	}, slog.New(slog.DiscardHandler))
	defer m.Close()
	for b.Loop() {
		began := time.Now()
		statuses, releases := make([]latest.Reader[Status], sessions), make([]func(), sessions)
		for i := range sessions {
			statuses[i], releases[i] = m.Follow(filepath.Join(r.dir, fmt.Sprint(i)))
		}
		asking += time.Since(began)
		for i, status := range statuses {
			for s := range status.Watch(b.Context()) {
				if s.Branch != "" {
					break
				}
			}
			releases[i]()
		}
	}
	b.ReportMetric(float64(runs.Load())/float64(b.N), "readings/op")
	b.ReportMetric(float64(inGit.Load())/1e6/float64(b.N), "git-ms/op")
	b.ReportMetric(float64(asking.Microseconds())/float64(b.N*sessions), "µs/ask")
}
