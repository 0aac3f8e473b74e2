package notify

import (
	"crypto/rand"
	"sync"
	"time"
)

// tokens names each showing of a note, for a system that hands a name back with a click. A name is
// never used twice, so a click on a withdrawn note, or on one from an earlier run, answers nothing.
type tokens struct {
	clicks chan Click

	mu      sync.Mutex // guards the fields below
	shown   map[string]Notification
	changed time.Time // when a note last came or went, which may move the others
}

func newTokens() *tokens {
	return &tokens{clicks: make(chan Click, 8), shown: map[string]Notification{}}
}

func (t *tokens) Clicks() <-chan Click { return t.clicks }

func (t *tokens) add(note Notification) (token string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	token = rand.Text()
	t.shown[token], t.changed = note, time.Now()
	return token
}

// remove forgets the note with that ID, and returns its token if it had one.
func (t *tokens) remove(id string) (token string, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for token, note := range t.shown {
		if note.ID == id {
			delete(t.shown, token)
			t.changed = time.Now()
			return token, true
		}
	}
	return "", false
}

// clicked never blocks, as it runs on a thread of the system's.
func (t *tokens) clicked(token, button string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if note, ok := t.shown[token]; ok {
		select {
		case t.clicks <- Click{Notification: note, Button: Button(button), StableFor: time.Since(t.changed)}:
		default:
		}
	}
}
