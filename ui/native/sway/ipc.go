// Package sway asks of sway what it does not do for X11 windows: to say what room its bars
// leave, to keep a strip free, and to move the focus. It changes none of sway's settings.
package sway

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"time"
)

// timeout is short, as the caller is the UI thread. An answer takes well under a millisecond.
const timeout = time.Second

// The messages of sway-ipc(7).
const (
	runCommand    = 0
	getWorkspaces = 1
)

// Client talks to sway's IPC socket.
type Client struct{ socket string }

// Find returns nil unless this process runs under sway.
func Find() *Client {
	if socket := os.Getenv("SWAYSOCK"); socket != "" {
		return &Client{socket}
	}
	return nil
}

// Workspace is the one that a monitor shows.
type Workspace struct {
	// Output is the monitor's name.
	Output string
	// Area is where windows go.
	Area image.Rectangle
}

// WorkspaceOn returns the workspace that is on view within a monitor's bounds.
func (c *Client) WorkspaceOn(monitor image.Rectangle) (Workspace, error) {
	type workspace struct {
		Output  string
		Visible bool
		Rect    struct{ X, Y, Width, Height int }
	}
	all, err := ask[[]workspace](c, getWorkspaces, "")
	if err != nil {
		return Workspace{}, err
	}
	for _, w := range all {
		area := image.Rect(0, 0, w.Rect.Width, w.Rect.Height).Add(image.Pt(w.Rect.X, w.Rect.Y))
		if w.Visible && area.Overlaps(monitor) {
			return Workspace{w.Output, area}, nil
		}
	}
	return Workspace{}, fmt.Errorf("sway shows no workspace in %v", monitor)
}

// Focus goes to an X11 window, on whichever workspace it is.
func (c *Client) Focus(window uint32) error {
	results, err := ask[[]struct{ Success bool }](c, runCommand, fmt.Sprintf("[id=%d] focus", window))
	if err == nil && (len(results) == 0 || !results[0].Success) {
		return errors.New("sway knows no such window")
	}
	return err
}

type header struct {
	Magic        [6]byte
	Length, Kind uint32
}

func ask[Reply any](c *Client, kind uint32, payload string) (reply Reply, err error) {
	conn, err := net.DialTimeout("unix", c.socket, timeout)
	if err != nil {
		return reply, err
	}
	defer conn.Close()
	h := header{[6]byte([]byte("i3-ipc")), uint32(len(payload)), kind}
	message, _ := binary.Append(nil, binary.NativeEndian, h) // it has a fixed size
	if err := conn.SetDeadline(time.Now().Add(timeout)); err != nil {
		return reply, err
	}
	if _, err := conn.Write(append(message, payload...)); err != nil {
		return reply, err
	}
	if err := binary.Read(conn, binary.NativeEndian, &h); err != nil {
		return reply, err
	}
	err = json.NewDecoder(io.LimitReader(conn, int64(h.Length))).Decode(&reply)
	return reply, err
}
