package latest

import (
	"slices"
	"testing"
	"testing/synctest"
)

func TestChangesMissesNoneOfAnySource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var count Value[int]
		var name Value[string]
		var seen []int
		go func() {
			for range Changes(t.Context(), &count, &name) {
				seen = append(seen, count.Get())
				if count.Get() == 1 {
					count.Set(2)
				}
			}
		}()
		synctest.Wait()
		name.Set("a")
		synctest.Wait()
		count.Set(1)
		synctest.Wait()
		if want := []int{0, 0, 1, 2}; !slices.Equal(seen, want) {
			t.Errorf("saw %v, want %v", seen, want)
		}
	})
}
