// Package vt is a terminal emulator: bytes to screen, and keys to bytes. It
// follows xterm, does no I/O and starts no goroutines. A Terminal is not safe
// for concurrent use, not even for reading.
//
// # Guarantees
//
//   - How a stream is split across calls to [Terminal.Write] makes no difference.
//   - [Terminal.AppendRestore] rebuilds the terminal exactly, wherever the stream was cut.
//   - No input panics. Counts, strings, clusters and scrollback are all bounded.
//
// # Drawing
//
// Lines have absolute numbers, which scrolling and the trimming of scrollback
// do not change. [Terminal.Extent] says which lines exist and which are on the
// screen. A view that remembers the number of its top line, or a selection that
// remembers two [Pos] values, stays put until [Extent.Layout] changes.
//
// [Terminal.Line] copies a line out as cells. [Terminal.Revision] names what a
// line shows, and follows a row as it moves about the screen. To draw a frame,
// take the revision of each visible line, reuse the picture of any revision
// that was drawn before, and copy out only the rest. The cursor is not part of
// a line: see [Terminal.Cursor]. [Style.Colors] gives the colours to paint.
//
// While [Modes.Synchronized] is set the program is in the middle of a frame.
// The view should hold its picture, up to a timeout of its own.
//
// [Terminal.WordAt], [Terminal.LineAt], [Terminal.TextIn], [Terminal.Find] and
// [Terminal.LinkAt] serve selection, search and links, across soft wraps.
// LinkAt also joins an address that Claude Code cut across lines.
//
// # Other terminals
//
// To show a session on a real terminal, clear it, send it the attach stream and
// then live output through a [Relay], and finish with [Terminal.AppendLeave].
//
// # Input
//
// [Modes.Key], [Modes.Rune], [Modes.Mouse], [Modes.Focus] and [Paste] return
// the bytes to send to the program, or nil if it should hear nothing.
package vt
