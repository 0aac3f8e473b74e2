package agent

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"perch/internal/vt"
	"perch/sessions/decision"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Start is what a keeper knows as it is about to start an agent's program.
type Start struct {
	Dir string
	// Args, Env and Options are those of the Command.
	Args    []string
	Env     launch.Env
	Options json.RawMessage
	// SettingsFile and EndpointFile are private paths for this launch: one for the program's
	// settings, and one that tells a helper process how to reach the Follower.
	SettingsFile, EndpointFile string
	// ScriptFile is another, for JavaScript, and Socket one that is short enough to listen on.
	ScriptFile, Socket string
	// Mask stars out the secrets of Env, in text that is to be saved.
	Mask func(text string) string

	// Prompted says that a first prompt is due, so the agent is not idle once it is up.
	Prompted bool
	// Unseen and ResumesAt are from the launch before: the tail of a turn that the user has
	// yet to look at, and the reset of a usage limit that it was waiting out.
	Unseen    string
	ResumesAt time.Time
}

// Setup is what a Follower needs in place before the program starts.
type Setup struct {
	// Args replace those of the Start.
	Args []string
	// Env has NAME=value entries to add to the Start's.
	Env []string
	// Guarded says that a model runs commands in this launch, although the agent's Abilities do not say so.
	Guarded bool
	// OwnPort, if set, is one that the session listens on for Perch, and not for the user to open.
	OwnPort int
	// Files has the content of the Start's files, by path. The keeper writes them, and removes them at the end.
	Files map[string][]byte
}

// Follower follows one launch of an agent, from inside its keeper. How it learns what the agent does is its own business.
type Follower interface {
	Setup() Setup
	// Machine is the same for the whole launch. Use it only inside the Keeper's Update and View.
	Machine() status.Machine
	// Updated is called after each event, under the lock of Update.
	Updated()
	// Run is called once the program has started. It may return at once, and must when ctx ends.
	Run(ctx context.Context, pid int)
	// Close is called after the program has gone, or has failed to start.
	Close()

	// Request returns a request that Perch can answer, whole, and Answer settles it. Both fail with ErrSettled for any other id.
	Request(id string) (decision.Asked, error)
	Answer(id string, answer decision.Answer) error

	// NewSender is called for each prompt that joins the queue.
	NewSender(Prompt) Sender
	// EraseReturnedPrompt deletes from the input box a prompt that the app refused, unless the user has touched it since.
	EraseReturnedPrompt(ctx context.Context) error
}

// ErrSettled says that Perch cannot answer a request.
var ErrSettled = errors.New("that request is settled already, or can be settled only in the terminal")

// ErrEnded says that the session's program no longer runs.
var ErrEnded = errors.New("the session has ended")

// Keeper is what a keeper does for its Follower. It is safe for concurrent use, from the Follower's Run onwards.
type Keeper interface {
	// Update runs event under the lock of the Machine, and publishes the status. Once the session is ending, it does nothing.
	Update(event func(now time.Time))
	// View runs read under the same lock.
	View(read func(now time.Time))
	// Changed returns a channel that closes when the status next changes.
	Changed() <-chan struct{}
	// Record adds to the session's journal.
	Record(entries ...Entry)

	// AppWatches reports whether an app is there to Ask.
	AppWatches() bool
	// Ask returns the app's answer, or nothing if it has none in time.
	Ask(Question) string

	// ReadScreen runs read while the screen cannot change. Drawn has a value after output, for one receiver.
	ReadScreen(read func(*vt.Terminal))
	Drawn() <-chan struct{}
	// Write and Paste send input to the program, in one piece. They fail only with ErrEnded.
	Write(keys []byte) error
	Paste(pieces ...string) error

	// RecheckQueue says that a Sender's Review or PassesDraft may have changed.
	RecheckQueue()
	// RestoreFiles puts back the keeper's files that were deleted. Call it before the agent runs
	// a command, since one of them is what keeps that command from approving requests.
	RestoreFiles()
}
