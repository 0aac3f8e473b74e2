// Package keeper is the process that holds one session, and the client that talks to it.
//
// A keeper owns the terminal, its emulator, the queue of prompts and the follower of its agent, so
// the app can crash or be updated at no cost to the session. It ends with its session,
// takes the session's whole process tree with it, and leaves an exit record.
//
// Each connection has one purpose, named by its first frame. A new app meets old
// keepers, so the protocol only ever gains operations, frames and fields.
package keeper

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"

	"perch/sessions/agent"
	"perch/sessions/decision"
	"perch/sessions/status"
)

// MaxInput is the most that one paste may hold.
const MaxInput = 16 << 20

type frameKind byte

// A reader skips the kinds it does not know.
const (
	frameRequest frameKind = 'Q' // request
	frameReply   frameKind = 'A' // reply
	frameState   frameKind = 'S' // State
	frameLooking frameKind = 'L' // bool, from a watcher
	frameQuery   frameKind = 'K' // query, either way on a watcher's link
	frameFresh   frameKind = 'F' // freshStart, to a viewer
	frameData    frameKind = 'D' // bytes, either way
	frameSize    frameKind = 'Z' // Size, either way
	frameClear   frameKind = 'C' // empty, from a viewer
)

type op string

const (
	opWatch   op = "watch"
	opAttach  op = "attach"
	opScreen  op = "screen"
	opType    op = "type"
	opSeen    op = "seen"
	opClose   op = "close"
	opAsked   op = "show a request"
	opJournal op = "read the journal"
	opEmpty   op = "empty the input box"
	opAnswer  op = "answer"
	opSend    op = "send"
	// An older keeper would run this text, so it has an operation that those refuse.
	opSendText op = "send text that begins with !"
	opShell    op = "send a shell command"
	opAnyway   op = "send anyway"
	opCancel   op = "cancel a prompt"
)

type request struct {
	Op         op     `json:"op"`
	Scrollback bool   `json:"scrollback,omitempty"`
	Input      []byte `json:"input,omitempty"`
	Size       Size   `json:"size,omitzero"`
	// ID names a request of the agent's, or a queued prompt.
	ID     string          `json:"id,omitempty"`
	Answer decision.Answer `json:"answer,omitzero"`
}

type reply struct {
	Error    string         `json:"error,omitempty"`
	Asked    decision.Asked `json:"asked,omitzero"`
	Delivery agent.Delivery `json:"delivery,omitzero"`
	Journal  []agent.Entry  `json:"journal,omitempty"`
}

// State is what a keeper tells its watchers.
type State struct {
	// Version is that of the Perch which started the keeper.
	Version string `json:"version"`
	// Keeper and PID are the ids of the keeper and of its program, while they run.
	Keeper int             `json:"keeper,omitempty"`
	PID    int             `json:"pid,omitempty"`
	Status status.Snapshot `json:"status"`
	Queue  []Queued        `json:"queue,omitempty"`
	// JournalVersion rises whenever the journal gains one.
	JournalVersion int `json:"facts,omitempty"`
	// Stopped says that the program was told to end, by Perch or by a signal.
	Stopped bool `json:"stopped,omitempty"`
	// CutOff says that it ended in the middle of something.
	CutOff bool `json:"cut_off,omitempty"`
	// Ports are the TCP ports that the session's processes listen on, in order.
	Ports []int `json:"ports,omitempty"`
	// Detached says that a process of an agent's may have outlived its parent: one ran at the last look, or a turn has begun since.
	Detached bool `json:"detached,omitempty"`
	// ShellDir is the folder that a shell is in, and Foreground the job that it waits for, if any.
	ShellDir   string `json:"shell_dir,omitempty"`
	Foreground string `json:"foreground,omitempty"`
	// LastLine is the last on the screen, if the Spec asks for it.
	LastLine string `json:"last_line,omitempty"`
}

// link frames messages on a connection. One goroutine may read while another writes.
type link struct {
	net.Conn
	in     *bufio.Reader
	buffer []byte
}

func newLink(conn net.Conn) *link { return &link{Conn: conn, in: bufio.NewReaderSize(conn, 512)} }

const (
	headerSize = 5
	maxFrame   = 2 * MaxInput // input is base64 in a request
	dataChunk  = 64 << 10
)

// read returns the next frame. The payload is valid until the next read.
func (l *link) read() (frameKind, []byte, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(l.in, header[:]); err != nil {
		return 0, nil, err
	}
	size := int(binary.BigEndian.Uint32(header[1:]))
	if size > maxFrame {
		return 0, nil, fmt.Errorf("a frame of %d bytes is over the limit", size)
	}
	if cap(l.buffer) > 2*dataChunk {
		l.buffer = nil
	}
	l.buffer = slices.Grow(l.buffer[:0], size)[:size]
	_, err := io.ReadFull(l.in, l.buffer)
	return frameKind(header[0]), l.buffer, err
}

// receive decodes the next frame of one kind.
func receive[T any](l *link, kind frameKind) (value T, err error) {
	for {
		got, payload, err := l.read()
		if err != nil {
			return value, err
		}
		if got == kind {
			return value, json.Unmarshal(payload, &value)
		}
	}
}

func send[T any](w io.Writer, kind frameKind, value T) error {
	_, err := w.Write(appendJSON(nil, kind, value))
	return err
}

func appendFrame(dst []byte, kind frameKind, payload []byte) []byte {
	dst = binary.BigEndian.AppendUint32(append(dst, byte(kind)), uint32(len(payload)))
	return append(dst, payload...)
}

func appendJSON[T any](dst []byte, kind frameKind, value T) []byte {
	payload, err := json.Marshal(value)
	if err != nil {
		panic(err) // every message type of this package marshals
	}
	return appendFrame(dst, kind, payload)
}

// appendData frames a stream in pieces, so that its reader never needs a large buffer.
func appendData(dst, data []byte) []byte {
	for piece := range slices.Chunk(data, dataChunk) {
		dst = appendFrame(dst, frameData, piece)
	}
	return dst
}
