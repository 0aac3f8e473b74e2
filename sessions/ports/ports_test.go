package ports

import (
	"maps"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"slices"
	"testing"
)

func listen(tb testing.TB) (net.Listener, int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { listener.Close() })
	return listener, int(netip.MustParseAddrPort(listener.Addr().String()).Port())
}

func TestFindFollowsListenersAsTheyComeAndGoAndIgnoresConnections(t *testing.T) {
	own, other := Finder{Processes: func() []int { return []int{os.Getpid()} }}, Finder{Processes: func() []int { return []int{os.Getppid()} }}
	random, open := rand.New(rand.NewPCG(1, 2)), map[int]net.Listener{}
	for range 30 {
		if ports := slices.Sorted(maps.Keys(open)); len(ports) > 0 && random.IntN(3) == 0 {
			port := ports[random.IntN(len(ports))]
			open[port].Close()
			delete(open, port)
		} else {
			listener, port := listen(t)
			open[port] = listener
			conn, err := net.Dial("tcp", listener.Addr().String())
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { conn.Close() })
		}
		for range 2 { // the second time, nothing has changed
			if got, err := own.Find(); err != nil || !slices.Equal(got, slices.Sorted(maps.Keys(open))) {
				t.Fatalf("found %v (%v) of %v", got, err, slices.Sorted(maps.Keys(open)))
			}
		}
	}
	if got, err := other.Find(); err != nil || slices.ContainsFunc(got, func(port int) bool { return open[port] != nil }) {
		t.Errorf("another process has %v (%v)", got, err)
	}
}

// BenchmarkFind measures a look that finds no change, which is nearly every one.
func BenchmarkFind(b *testing.B) {
	listen(b)
	finder := Finder{Processes: func() []int { return []int{os.Getpid()} }}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := finder.Find(); err != nil {
			b.Fatal(err)
		}
	}
}
