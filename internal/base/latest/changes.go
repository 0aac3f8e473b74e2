package latest

import (
	"context"
	"iter"
	"reflect"
)

// Source is a Value of any type.
type Source interface {
	// Changed returns a channel that closes when the value is next replaced.
	Changed() <-chan struct{}
}

// Changed makes a Value a Source.
func (v *Value[T]) Changed() <-chan struct{} {
	_, changed := v.Next()
	return changed
}

// Changes yields now and after every change of a source, until ctx ends.
// A change that is made while the loop's body runs is not missed.
func Changes(ctx context.Context, sources ...Source) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		cases := []reflect.SelectCase{receive(ctx.Done())}
		for ctx.Err() == nil {
			cases = cases[:1]
			for _, source := range sources {
				cases = append(cases, receive(source.Changed()))
			}
			if !yield(struct{}{}) {
				return
			}
			reflect.Select(cases)
		}
	}
}

func receive(c <-chan struct{}) reflect.SelectCase {
	return reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(c)}
}
