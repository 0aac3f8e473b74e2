//go:build !ci

package kit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	maxSelection = 64 << 20
	// A program has answerTimeout to show that it is alive, and transferTimeout to hand over all that it copied.
	answerTimeout   = 3 * time.Second
	transferTimeout = 15 * time.Second
)

var errNoAnswer = errors.New("the clipboard did not answer")

// ReadSelection asks the program that owns a selection for it, and gives up on one that is frozen or gone.
// It is not for the UI thread.
func ReadSelection(ctx context.Context, from Selection) (Copied, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	giveUp := func() { cancel(errNoAnswer) }
	defer time.AfterFunc(transferTimeout, giveUp).Stop()
	conn, err := xgb.NewConn()
	if err != nil {
		return Copied{}, err
	}
	defer conn.Close()
	t := transfer{conn: conn, silence: time.AfterFunc(answerTimeout, giveUp)}
	defer t.silence.Stop()
	if err := t.prepare(from); err != nil {
		return Copied{}, err
	}
	defer context.AfterFunc(ctx, conn.Close)()
	for _, target := range t.targets {
		data, err := t.fetch(target)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return Copied{}, err
		}
		if len(data) > 0 {
			return decode(data), nil
		}
	}
	return Copied{}, nil
}

// decode goes by the content, since xclip labels whatever it is given as text.
func decode(data []byte) Copied {
	switch {
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return Copied{PNG: data}
	case utf8.Valid(data):
		return Copied{Text: string(data)}
	case bytes.IndexByte(data, 0) >= 0: // some other kind of file
		return Copied{}
	}
	latin1 := make([]rune, len(data))
	for i, b := range data {
		latin1[i] = rune(b)
	}
	return Copied{Text: string(latin1)}
}

// A transfer fetches an X selection: its owner writes it to a property of our window.
type transfer struct {
	conn                          *xgb.Conn
	silence                       *time.Timer // stopped by the owner's first answer
	window                        xproto.Window
	selection, property, inPieces xproto.Atom
	targets                       [4]xproto.Atom // the best first
}

func (t *transfer) prepare(from Selection) (err error) {
	for name, atom := range map[string]*xproto.Atom{
		string(from): &t.selection, "PERCH_PASTE": &t.property, "INCR": &t.inPieces,
		"UTF8_STRING": &t.targets[0], "text/plain;charset=utf-8": &t.targets[1], "STRING": &t.targets[2], "image/png": &t.targets[3],
	} {
		reply, err := xproto.InternAtom(t.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	t.window, err = xproto.NewWindowId(t.conn)
	if err != nil {
		return err
	}
	root := xproto.Setup(t.conn).DefaultScreen(t.conn).Root
	xproto.CreateWindow(t.conn, 0, t.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	return nil
}

// fetch returns nothing if the owner has nothing of that type.
func (t *transfer) fetch(target xproto.Atom) (data []byte, err error) {
	xproto.ConvertSelection(t.conn, t.window, t.selection, target, t.property, xproto.TimeCurrentTime)
	for piecemeal := false; ; {
		event, xerr := t.conn.WaitForEvent()
		switch e := event.(type) {
		case nil:
			return nil, errors.Join(errNoAnswer, xerr)
		case xproto.SelectionNotifyEvent:
			t.silence.Stop()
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
