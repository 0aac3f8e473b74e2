package kit

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	"fyne.io/fyne/v2/test"

	"perch/internal/base/latest"
)

func TestFollowSkipsToTheNewestValue(t *testing.T) {
	test.NewTempApp(t)
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var source latest.Value[int]
		var drawn []int
		slow := make(chan struct{})
		go Follow(ctx, &source, func(n int) {
			drawn = append(drawn, n)
			<-slow
		})
		for n := range 100 {
			synctest.Wait()
			source.Set(n + 1)
		}
		close(slow)
		synctest.Wait()
		if !slices.Equal(drawn, []int{0, 100}) {
			t.Errorf("drew %v, want the first value and the last", drawn)
		}
	})
}

func TestNothingRunsOnceTheAppHasStopped(t *testing.T) {
	Stop(test.NewTempApp(t))
	Do(func() { t.Error("work ran with no UI thread") })
}
