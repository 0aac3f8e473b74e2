package kit

// InputQueue keeps what a user types behind a paste that is still being read, so that
// Enter never overtakes the text that it was meant to submit. The zero value is empty.
type InputQueue struct{ steps []*inputStep }

// inputStep has no run while its work is going on.
type inputStep struct{ run func() }

// Add runs f now, or after all that is ahead of it.
func (q *InputQueue) Add(f func()) {
	if len(q.steps) == 0 {
		f()
	} else {
		q.steps = append(q.steps, &inputStep{f})
	}
}

// AddAsync starts work on a goroutine, and runs its result in its turn. The work must time out.
func (q *InputQueue) AddAsync(work func() (done func())) {
	step := &inputStep{}
	q.steps = append(q.steps, step)
	go func() {
		done := work()
		Do(func() {
			step.run = done
			for len(q.steps) > 0 && q.steps[0].run != nil {
				next := q.steps[0]
				q.steps = q.steps[1:]
				next.run()
			}
		})
	}()
}

// Clear drops all that waits.
func (q *InputQueue) Clear() { q.steps = nil }
