package latest

import "testing"

func TestADerivedValueIsNeverBehindAndFollowsNewSources(t *testing.T) {
	var parts Value[[]*Value[int]]
	sum := Derive(func() []Source {
		sources := []Source{&parts}
		for _, part := range parts.Get() {
			sources = append(sources, part)
		}
		return sources
	}, func() (sum int) {
		for _, part := range parts.Get() {
			sum += part.Get()
		}
		return sum
	})
	first, second := Of(1), Of(2)
	parts.Set([]*Value[int]{first})
	if got := sum.Get(); got != 1 {
		t.Errorf("got %d", got)
	}
	parts.Set([]*Value[int]{first, second})
	got, changed := sum.Next()
	if got != 3 {
		t.Errorf("got %d", got)
	}
	go sum.Run(t.Context())
	second.Set(5)
	<-changed
}
