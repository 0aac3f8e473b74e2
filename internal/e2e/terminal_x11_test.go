//go:build e2e

package e2e

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

func connectToDisplay(t testing.TB, r *rig.Rig) *xgb.Conn {
	conn, err := xgb.NewConnDisplay(strings.TrimPrefix(r.Desktop.Env()[0], "DISPLAY="))
	await.Must(t, err)
	t.Cleanup(conn.Close)
	return conn
}

// offer returns once the clipboard holds data of one type, and no other.
func offer(t *testing.T, r *rig.Rig, mediaType string, data []byte) {
	cmd := r.Command(t.Context(), "xclip", "-selection", "clipboard", "-target", mediaType)
	cmd.Env, cmd.Stdin = r.Desktop.Env(), bytes.NewReader(data) // its child belongs to the desktop, and ends with it
	await.Must(t, cmd.Run())
	await.Until(t, "the clipboard to be set", func() bool {
		targets, _ := r.Command(t.Context(), "xclip", "-selection", "clipboard", "-target", "TARGETS", "-out").Output()
		return bytes.Contains(targets, []byte(mediaType))
	})
}

// dropFiles plays a file manager's part in the XDND protocol.
func dropFiles(t *testing.T, r *rig.Rig, onto desktop.Window, uris string) {
	const version = 5 << 24
	conn := connectToDisplay(t, r)
	atom := func(name string) uint32 {
		reply, err := xproto.InternAtom(conn, false, uint16(len(name)), name).Reply()
		await.Must(t, err)
		return uint32(reply.Atom)
	}
	id, err := strconv.Atoi(onto.ID())
	await.Must(t, err)
	target := xproto.Window(id)
	source, err := xproto.NewWindowId(conn)
	await.Must(t, err)
	xproto.CreateWindow(conn, 0, source, xproto.Setup(conn).DefaultScreen(conn).Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	xproto.SetSelectionOwner(conn, source, xproto.Atom(atom("XdndSelection")), xproto.TimeCurrentTime)
	tell := func(message string, a, b uint32) {
		data := xproto.ClientMessageDataUnionData32New([]uint32{uint32(source), a, b, 0, 0})
		event := xproto.ClientMessageEvent{Format: 32, Window: target, Type: xproto.Atom(atom(message)), Data: data}
		xproto.SendEvent(conn, false, target, 0, string(event.Bytes()))
	}
	tell("XdndEnter", version, atom("text/uri-list"))
	tell("XdndDrop", 0, 0)

	asked := await.Value(t, "the window to ask for the files", func() (xproto.SelectionRequestEvent, bool) {
		event, _ := conn.PollForEvent()
		request, ok := event.(xproto.SelectionRequestEvent)
		return request, ok
	})
	xproto.ChangeProperty(conn, xproto.PropModeReplace, target, asked.Property, asked.Target, 8, uint32(len(uris)), []byte(uris))
	ready := xproto.SelectionNotifyEvent{Requestor: target, Selection: asked.Selection, Target: asked.Target, Property: asked.Property}
	xproto.SendEvent(conn, false, target, 0, string(ready.Bytes()))
}
