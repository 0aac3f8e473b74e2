package keeper

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/vt"
)

// sizes is a program that only remembers its resizes.
type sizes []Size

func (*sizes) Read([]byte) (int, error) { return 0, io.EOF }

func (s *sizes) Resize(cols, rows int) error {
	*s = append(*s, Size{cols, rows})
	return nil
}

// mirror is a viewer's own emulator.
type mirror struct {
	terminal *vt.Terminal
	starts   int
}

func (m *mirror) feed(frames []byte) {
	v := Viewer{link: &link{in: bufio.NewReader(bytes.NewReader(frames))}}
	for output, err := v.Read(); err == nil; output, err = v.Read() {
		switch size := output.Size; {
		case output.Fresh:
			m.terminal = vt.New(vt.Options{Cols: size.Cols, Rows: size.Rows, Scrollback: 100})
			m.starts++
		case size != Size{}:
			m.terminal.Resize(size.Cols, size.Rows)
		default:
			_, _ = m.terminal.Write(output.Data)
		}
	}
}

func TestAViewerThatFallsBehindGetsAFreshStartAndHoldsNothingUp(t *testing.T) {
	s := newScreen(Spec{Scrollback: 100}, new(sizes), nil)
	prompt, slow := s.attach(), s.attach()
	var quick, late mirror
	late.feed(s.take(slow, nil))
	for i := range 200 {
		s.write([]byte(strings.Repeat(fmt.Sprintf("line %d\r\n", i), 2000) + "\x1b[3"))
		s.write([]byte("1m"))
		quick.feed(s.take(prompt, nil))
		if len(slow.backlog) > maxBacklog+dataChunk {
			t.Fatalf("the backlog grew to %d bytes", len(slow.backlog))
		}
	}
	late.feed(s.take(slow, nil))
	if want := s.text(true); quick.terminal.Text(true) != want || late.terminal.Text(true) != want {
		t.Fatal("a viewer's screen differs from the session's")
	}
	if quick.starts != 1 || late.starts != 2 {
		t.Fatalf("%d and %d fresh starts", quick.starts, late.starts)
	}
}

func TestTheViewerLastUsedOwnsTheSize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got sizes
		s := newScreen(Spec{}, &got, nil)
		window, remote := s.attach(), s.attach()
		var view mirror
		view.feed(s.take(window, nil))
		step := func(do func()) { do(); time.Sleep(2 * resizeEvery) }

		step(func() {
			for cols := 90; cols <= 100; cols++ { // a drag
				s.own(window, Size{cols, 30})
			}
		})
		step(func() { s.own(remote, Size{1, 1}) })
		step(func() { s.own(window, Size{}) }) // it was typed in
		step(func() { s.detach(remote) })

		view.feed(s.take(window, nil))
		if want := (sizes{{90, 30}, {100, 30}, {minCols, minRows}, {100, 30}}); !slices.Equal(got, want) {
			t.Fatalf("resized to %v, want %v", got, want)
		}
		if cols, _ := view.terminal.Size(); cols != 100 {
			t.Fatalf("the viewer has %d columns", cols)
		}
	})
}

func TestAFreshStartWaitsForALullButNotPastItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, flood := range []time.Duration{0, freshEvery / 2, 3 * freshEvery} {
			output, began := make(chan struct{}, 1), time.Now()
			go func() {
				for time.Since(began) < flood {
					notify(output)
					time.Sleep(time.Millisecond)
				}
			}()
			awaitLull(output, began.Add(freshEvery))
			if waited, want := time.Since(began), min(flood, freshEvery); waited < want || waited > want+8*floodPause {
				t.Errorf("under a flood of %v it waited %v", flood, waited)
			}
			time.Sleep(flood)
		}
	})
}
