//go:build !ci

package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const maxSelection = 64 << 20

// ClipboardImage returns the PNG on the clipboard, or nil if there is none. It waits
// for another program until ctx ends, so it is not for the UI thread.
func ClipboardImage(ctx context.Context) ([]byte, error) {
	return readSelection(ctx, "CLIPBOARD", "image/png")
}

// Primary returns the text last selected in any window. It is not for the UI thread either.
func Primary(ctx context.Context) (string, error) {
	text, err := readSelection(ctx, "PRIMARY", "UTF8_STRING")
	return string(text), err
}

// SetPrimary offers text to a middle click in any window.
func SetPrimary(text string) {
	if fyneRunning.Load() {
		glfw.SetX11SelectionString(text)
	}
}

func readSelection(ctx context.Context, selection, target string) ([]byte, error) {
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	t := transfer{conn: conn}
	if err := t.request(selection, target); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, conn.Close)()
	data, err := t.receive()
	return data, cmp.Or(ctx.Err(), err)
}

// A transfer fetches an X selection: its owner writes it to a property of our window.
type transfer struct {
	conn                       *xgb.Conn
	window                     xproto.Window
	target, property, inPieces xproto.Atom
}

func (t *transfer) request(selectionName, targetName string) (err error) {
	var selection xproto.Atom
	for name, atom := range map[string]*xproto.Atom{
		selectionName: &selection, targetName: &t.target, "PERCH_PASTE": &t.property, "INCR": &t.inPieces,
	} {
		reply, err := xproto.InternAtom(t.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	if t.window, err = xproto.NewWindowId(t.conn); err != nil {
		return err
	}
	root := xproto.Setup(t.conn).DefaultScreen(t.conn).Root
	xproto.CreateWindow(t.conn, 0, t.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	return xproto.ConvertSelectionChecked(t.conn, t.window, selection, t.target, t.property, xproto.TimeCurrentTime).Check()
}

func (t *transfer) receive() (data []byte, err error) {
	for piecemeal := false; ; {
		event, xerr := t.conn.WaitForEvent()
		switch e := event.(type) {
		case nil:
			return nil, errors.Join(errors.New("the clipboard did not answer"), xerr)
		case xproto.SelectionNotifyEvent:
			if e.Property == xproto.AtomNone {
				return nil, nil
			}
		case xproto.PropertyNotifyEvent:
			if !piecemeal || e.State != xproto.PropertyNewValue {
				continue
			}
		default:
			continue
		}
		// Deleting the property as it is read is what asks for the next piece.
		piece, err := xproto.GetProperty(t.conn, true, t.window, t.property, xproto.AtomAny, 0, maxSelection/4).Reply()
		switch {
		case err != nil:
			return nil, err
		case piece == nil:
			continue // hung up, which the next wait reports
		case piece.Type == t.inPieces:
			piecemeal = true
			continue
		case piece.Type != t.target:
			return nil, nil
		}
		data = append(data, piece.Value...)
		if len(data)+int(piece.BytesAfter) > maxSelection {
			return nil, fmt.Errorf("the clipboard holds over %d MB", maxSelection>>20)
		}
		if !piecemeal || len(piece.Value) == 0 {
			return data, nil
		}
	}
}
