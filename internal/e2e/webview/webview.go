//go:build e2e

// Package webview runs the peer that Perch is measured beside: xterm.js in
// WebKitGTK, which is what a terminal in a Tauri app comes to on Linux.
package webview

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"syscall"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

var (
	//go:embed window.py
	window string
	//go:embed page.html
	page string
)

// Peer is a window of terminals. It ends with the test.
type Peer struct {
	t         await.T
	r         *rig.Rig
	orders    chan string
	terminals int
}

// Start opens the window on the rig's desktop, with no terminal yet.
func Start(t await.T, r *rig.Rig) *Peer {
	t.Helper()
	xterm := filepath.Join(rig.Tools(), "xterm-web", "node_modules", "@xterm", "xterm")
	if _, err := os.Stat(xterm); err != nil {
		t.Fatalf("%v: make bench installs it", err)
	}
	p := &Peer{t: t, r: r, orders: make(chan string, 1)}
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	mux.Handle("/xterm/", http.StripPrefix("/xterm", http.FileServer(http.Dir(xterm))))
	mux.HandleFunc("/orders", p.serveOrders)
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)

	cmd := r.Command(context.Background(), "/usr/bin/python3", "-c", window, site.URL) // the one that has the system's modules
	cmd.Env = append(cmd.Environ(), "NO_AT_BRIDGE=1", "LANG=C.UTF-8")
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setpgid: true}
	await.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails only if it has ended
		_ = cmd.Wait()
	})
	return p
}

func (p *Peer) serveOrders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for http.NewResponseController(w).Flush() == nil {
		select {
		case order := <-p.orders:
			_, _ = io.WriteString(w, order) // Flush fails too
		case <-r.Context().Done():
			return
		}
	}
}

func (p *Peer) order(event, text string) {
	p.t.Helper()
	data, err := json.Marshal(text)
	await.Must(p.t, err)
	p.orders <- fmt.Sprintf("event: %s\ndata: %s\n\n", event, data)
}

// Add returns once one more terminal has taken in text. Only the first is on view.
func (p *Peer) Add(text string) {
	p.t.Helper()
	p.terminals++
	p.order("add", text)
	p.r.Desktop.Window(fmt.Sprintf("%d terminals", p.terminals))
}

// Print writes to the terminal on view.
func (p *Peer) Print(text string) { p.order("print", text) }
