package keeper

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/status"
)

const queueVersion = 1

// savedQueue is the work that a session has accepted and not yet done. Only the holder of the keeper's
// lock writes it. It has no backup copy, as an older copy could list a prompt that has been submitted.
type savedQueue struct {
	Version int           `json:"version"`
	Serial  int           `json:"serial"` // of the last id
	Prompts []savedPrompt `json:"prompts"`
	// ResumesAt is the reset of a usage limit, after which the session has yet to be continued.
	ResumesAt time.Time `json:"resumes_at,omitzero"`
}

type savedPrompt struct {
	ID    string `json:"id"`
	Text  string `json:"text"`
	Shell bool   `json:"shell,omitempty"`
	// First says that it follows nothing which a restart could have cut off.
	First bool `json:"first,omitempty"`
	// Typed is saved before the prompt is typed, so the agent may have it.
	Typed bool `json:"typed,omitempty"`
	// Blocked is the reason of the hook that refused it.
	Blocked string `json:"blocked,omitempty"`
}

// afterRestart returns why only the user can let p go in a later launch, if that is so.
func (p savedPrompt) afterRestart() status.WaitReason {
	switch {
	case p.Blocked != "":
		return status.Blocked
	case p.Typed:
		return status.MaybeSent
	case p.First:
		return ""
	}
	return status.Carried
}

func (p savedPrompt) summary() string {
	const longest = 200
	if p.Shell {
		return plain.Line("!"+p.Text, longest)
	}
	return plain.Line(p.Text, longest)
}

// put adds p, unless it is there already. First prompts go ahead of the rest.
func (q *savedQueue) put(p savedPrompt) {
	p.Text = agent.CleanPrompt(p.Text)
	if p.summary() == "" || slices.ContainsFunc(q.Prompts, func(other savedPrompt) bool { return other.Text == p.Text }) {
		return
	}
	q.Serial++
	p.ID = promptID(q.Serial)
	at := slices.IndexFunc(q.Prompts, func(other savedPrompt) bool { return p.First && !other.First })
	if at < 0 {
		at = len(q.Prompts)
	}
	q.Prompts = slices.Insert(q.Prompts, at, p)
}

func promptID(serial int) string { return "q" + strconv.Itoa(serial) }

// readQueue returns the saved queue, with any prompts that an older keeper left in its exit record.
func (a Address) readQueue() (queue savedQueue, record exitRecord, err error) {
	data, err := os.ReadFile(a.queueFile())
	if err == nil {
		err = json.Unmarshal(data, &queue)
	}
	if err == nil && queue.Version > queueVersion {
		err = persist.ErrNewer
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return queue, record, unreadableQueue(a.queueFile(), err)
	}
	record, err = a.readExit()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return queue, record, unreadableQueue(a.exitRecord(), err)
	}
	had := slices.Clone(queue.Prompts) // by a takeover that a crash cut short
	queue.put(savedPrompt{Text: record.Leftover.First, First: true})
	for _, text := range record.Leftover.Queue {
		text, shell := strings.CutPrefix(text, "!")
		text = agent.CleanPrompt(text)
		if !slices.ContainsFunc(had, func(p savedPrompt) bool { return p.Text == text }) {
			queue.Serial++
			queue.Prompts = append(queue.Prompts, savedPrompt{ID: promptID(queue.Serial), Text: text, Shell: shell})
		}
	}
	return queue, record, nil
}

func unreadableQueue(path string, cause error) error {
	if e, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = e.Err
	}
	return fmt.Errorf("%s may hold unsent prompts and cannot be read (%w); mend or remove it", path, cause)
}

// writeQueue leaves no file for an empty queue, which a full disk allows too. Should a
// power cut undo the removal, what comes back waits for the user.
func (a Address) writeQueue(queue savedQueue) error {
	if len(queue.Prompts) == 0 && queue.ResumesAt.IsZero() {
		return remove(a.queueFile())
	}
	queue.Version = queueVersion
	data, err := json.Marshal(queue)
	if err != nil {
		return err
	}
	return persist.WriteFile(a.queueFile(), data)
}

// takeQueue is readQueue for the holder of the lock. It moves an exit record's prompts to the queue's own file.
func (a Address) takeQueue() (savedQueue, exitRecord, error) {
	queue, record, err := a.readQueue()
	if err != nil || record.Leftover.First == "" && len(record.Leftover.Queue) == 0 {
		return queue, record, err
	}
	if err := a.writeQueue(queue); err != nil {
		return queue, record, err
	}
	record.Leftover.First, record.Leftover.Queue = "", nil
	return queue, record, a.writeExit(record)
}

// editQueue changes the queue of a session that has no keeper.
func (a Address) editQueue(edit func(*savedQueue) error) error {
	if err := os.MkdirAll(a.stateDir(), 0o700); err != nil {
		return err
	}
	release, err := persist.Lock(a.lock())
	if errors.Is(err, persist.ErrLocked) {
		return ErrAlive
	}
	if err != nil {
		return err
	}
	defer release()
	queue, _, err := a.takeQueue()
	if err != nil {
		return err
	}
	if err := edit(&queue); err != nil {
		return err
	}
	return a.writeQueue(queue)
}

// SaveFirstPrompt queues the prompt that a session is to begin with, before it has a keeper.
// It is submitted once the agent is up, however many launches that takes.
func (a Address) SaveFirstPrompt(text string) error {
	if text == "" {
		return nil
	}
	return a.editQueue(func(queue *savedQueue) error {
		queue.put(savedPrompt{Text: text, First: true})
		return nil
	})
}

// FirstPrompt returns the text at the head of the queue of a session that has no keeper.
func (a Address) FirstPrompt() (string, error) {
	queue, _, err := a.readQueue()
	if err != nil || len(queue.Prompts) == 0 {
		return "", cmp.Or(err, errNotQueued)
	}
	return queue.Prompts[0].Text, nil
}

// SavedQueue returns the queue of a session that has no keeper.
func (a Address) SavedQueue() (list []Queued, err error) {
	queue, _, err := a.readQueue()
	if err != nil {
		return nil, err
	}
	for _, p := range queue.Prompts {
		queued := Queued{ID: p.ID, Text: p.summary(), WaitReason: p.afterRestart(), Reason: p.Blocked}
		if queued.WaitReason == "" {
			queued.WaitReason = status.NotUp
		}
		list = append(list, queued)
	}
	return list, nil
}

func (a Address) cancelSaved(id string) error {
	return a.editQueue(func(queue *savedQueue) error {
		i := slices.IndexFunc(queue.Prompts, func(p savedPrompt) bool { return p.ID == id })
		if i < 0 {
			return errNotQueued
		}
		queue.Prompts = slices.Delete(queue.Prompts, i, i+1)
		return nil
	})
}
