//go:build !windows

package codex

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
)

func TestOnlyTheTerminalReachesTheServer(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("Authorization"))
	}))
	defer echo.Close()
	s := &server{address: netip.MustParseAddrPort(echo.Listener.Addr().String()), authorization: "Bearer pear"}
	t.Chdir(t.TempDir()) // for a short path

	const noProcess = 1 << 30
	for terminal, want := range map[int]string{os.Getpid(): s.authorization, noProcess: ""} {
		listener, err := net.Listen("unix", "link")
		if err != nil {
			t.Fatal(err)
		}
		go s.relay(listener, terminal)
		client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("unix", "link")
		}}}
		var got []byte
		if reply, err := client.Get("http://localhost/"); err == nil {
			got, _ = io.ReadAll(reply.Body)
			reply.Body.Close()
		}
		if string(got) != want {
			t.Errorf("with the terminal at %d, the server got %q", terminal, got)
		}
		listener.Close()
	}
}

func TestAServerGivesItsAddressOrTheCauseOfItsEnd(t *testing.T) {
	if got, err := readAddress(strings.NewReader("WARNING: old\n  listening on: \x1b[32mws://127.0.0.1:4500\x1b[0m\n")); got.Port() != 4500 {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := readAddress(strings.NewReader("error: unexpected argument\n\nUsage: codex\n")); err == nil || err.Error() != "error: unexpected argument" {
		t.Errorf("got %v", err)
	}
}
