package service

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/fsnotify/fsnotify"

	"perch/internal/base/fswatch"
	"perch/sessions/status"
)

const (
	// historySettle makes a burst of lines one change.
	historySettle = 40 * time.Millisecond
	// historyRecheck is for a transcript that cannot be watched, or that a working agent is about to make.
	historyRecheck = 500 * time.Millisecond
)

// HistoryState is how far a conversation has got.
type HistoryState struct {
	// Generation changes when what was read before no longer holds: it is another conversation, or was rewritten.
	Generation int   `json:"generation"`
	Size       int64 `json:"size"`
	// Error says why it cannot be read, if it cannot.
	Error string `json:"error,omitempty"`
}

// Watch yields a conversation's state, now and whenever it changes.
func (c *Conversations) Watch(ctx context.Context, ref ConversationRef) iter.Seq[HistoryState] {
	return func(yield func(HistoryState) bool) {
		w := &historyWatch{conversations: c, ref: ref}
		defer w.unwatch()
		for first := true; ctx.Err() == nil; first = false {
			sessionsChanged, before := c.state.Sessions.Changed(), w.state
			w.look()
			if (first || w.state != before) && !yield(w.state) {
				return
			}
			w.wait(ctx, sessionsChanged)
		}
	}
}

type historyWatch struct {
	conversations *Conversations
	ref           ConversationRef
	// session is the status by which source was found.
	session status.Snapshot
	source  located
	// watcher is nil while there is no file, or the system has no watches to spare.
	watcher  *fsnotify.Watcher
	state    HistoryState
	checksum uint32
}

func (w *historyWatch) unwatch() {
	if w.watcher != nil {
		_ = w.watcher.Close() // it has nothing to lose
	}
	w.watcher = nil
}

func (w *historyWatch) look() {
	s, _ := w.conversations.session(w.ref.Session) // there may be none, and locate says if there should be
	moved := s.Status.Conversation != w.session.Conversation || s.Status.Transcript != w.session.Transcript
	w.session, w.state.Error = s.Status, ""
	if !moved && w.watcher != nil && w.measure() == nil {
		return
	}
	w.unwatch()
	source, err := w.conversations.locate(w.ref)
	w.source = source
	if err == nil {
		w.watch()
		err = w.measure()
	}
	if err == nil {
		return
	}
	if w.state.Size > 0 {
		w.state, w.checksum = HistoryState{Generation: w.state.Generation + 1}, 0
	}
	if !errors.Is(err, errNothingSaid) {
		w.state.Error = err.Error()
	}
}

func (w *historyWatch) watch() {
	if w.source.Path == "" {
		return
	}
	var err error
	w.watcher, err = fswatch.New()
	if err != nil || w.watcher.Add(w.source.Path) != nil {
		w.unwatch()
	}
}

func (w *historyWatch) measure() error {
	file, err := w.source.open()
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Size() < w.state.Size || file.Checksum(w.state.Size) != w.checksum {
		w.state.Generation++
	}
	w.state.Size, w.checksum = file.Size(), file.Checksum(file.Size())
	return nil
}

func (w *historyWatch) wait(ctx context.Context, sessionsChanged <-chan struct{}) {
	var (
		events           <-chan fsnotify.Event
		dropped          <-chan error
		recheck, settled <-chan time.Time
	)
	switch {
	case w.watcher != nil:
		events, dropped = w.watcher.Events, w.watcher.Errors
	case w.source.Path != "" || w.session.State.Busy():
		recheck = time.After(historyRecheck)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-recheck:
			return
		case <-settled:
			return
		case <-sessionsChanged:
			sessionsChanged = nil
		case <-dropped:
		case event := <-events:
			if !event.Has(fsnotify.Write) { // the watch does not follow a file that was moved or replaced
				w.unwatch()
				events, dropped = nil, nil
			}
		}
		if settled == nil {
			settled = time.After(historySettle)
		}
	}
}
