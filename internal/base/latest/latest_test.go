package latest

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
)

func TestASlowReaderSkipsToTheNewestValue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var v Value[int]
		var seen []int
		resume := make(chan struct{})
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() {
			for n := range v.Watch(ctx) {
				seen = append(seen, n)
				<-resume
			}
		}()
		synctest.Wait()
		for n := range 100 {
			v.Set(n)
		}
		close(resume)
		synctest.Wait()
		if !slices.Equal(seen, []int{0, 99}) {
			t.Fatalf("the reader saw %v", seen)
		}
	})
}
