package ssh

import (
	"context"
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/yamux"
)

// Yamux keeps timers in a pool, which must not pass from one fake clock to another. So all is in one test.
func TestALink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lastsAtRestAndAFloodHoldsUpNoOtherStream(t)
		acceptsNoStreamAndNoticesSilence(t)
	})
}

func lastsAtRestAndAFloodHoldsUpNoOtherStream(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	near, far := net.Pipe()
	go Relay(ctx, far, func(port uint16) (net.Conn, error) {
		if port == AppPort {
			return nil, net.ErrClosed
		}
		mine, echo := net.Pipe()
		go io.Copy(echo, echo) //nolint:errcheck // it ends with the stream
		return mine, nil
	})
	linked, link := NewLink(ctx, near)
	flood, _ := link.Dial(1)
	go flood.Write(make([]byte, 8<<20)) //nolint:errcheck // nothing reads its echo
	time.Sleep(time.Hour)
	keys, err := link.Dial(2)
	if err != nil {
		t.Fatal(err, context.Cause(linked))
	}
	echoed := make([]byte, 1)
	refused, _ := link.Dial(AppPort)
	if _, err := refused.Read(echoed); !errors.Is(err, io.EOF) {
		t.Errorf("where nothing listens: %v", err)
	}
	_, _ = keys.Write([]byte("k"))
	if _, err := keys.Read(echoed); err != nil || echoed[0] != 'k' {
		t.Errorf("got %q, %v", echoed, err)
	}
}

func acceptsNoStreamAndNoticesSilence(t *testing.T) {
	near, far := net.Pipe()
	mux, _ := yamux.Server(far, muxConfig())
	_, _ = NewLink(t.Context(), near)
	synctest.Wait()
	if _, err := mux.Open(); !errors.Is(err, yamux.ErrRemoteGoAway) {
		t.Errorf("opening a stream to the desktop: %v", err)
	}
	mux.Close()

	near, far = net.Pipe()
	go io.Copy(io.Discard, far) //nolint:errcheck // it ends with the link
	began := time.Now()
	linked, _ := NewLink(t.Context(), near)
	<-linked.Done()
	if took := time.Since(began); !errors.Is(context.Cause(linked), ErrSilent) || took > 15*time.Second {
		t.Errorf("after %v: %v", took, context.Cause(linked))
	}
	time.Sleep(time.Hour) // for the streams that wait to be closed
}
