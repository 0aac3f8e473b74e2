package api

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/service"
)

// snapshots names each field of a State. They are read in this order and applied in the reverse,
// so that what is known of a session reaches a mirror no later than the session does.
func snapshots(s *service.State) []snapshot {
	return []snapshot{
		snapshotOf("sessions", &s.Sessions), snapshotOf("children", &s.Children), snapshotOf("closed", &s.Closed), snapshotOf("receipt", &s.Receipt),
		snapshotOf("stats", &s.Stats), snapshotOf("notes", &s.Notes), snapshotOf("focused", &s.Focused), snapshotOf("tabs", &s.Tabs),
		snapshotOf("workspaces", &s.Workspaces), snapshotOf("membership", &s.Membership),
		snapshotOf("worktrees", &s.Worktrees), snapshotOf("unused_worktrees", &s.UnusedWorktrees),
		snapshotOf("board_places", &s.BoardLocations), snapshotOf("card_links", &s.CardLinks),
		snapshotOf("pull_owners", &s.PullOwners), snapshotOf("github_edited", &s.GitHubEdited),
		snapshotOf("machines", &s.Machines),
		snapshotOf("prompts", &s.Prompts), snapshotOf("schedules", &s.Schedules), snapshotOf("plan_limits", &s.PlanLimits), snapshotOf("outside", &s.Outside),
		snapshotOf("conflicts", &s.Conflicts), snapshotOf("problems", &s.Problems), snapshotOf("update", &s.Update),
	}
}

// snapshot is one field of a State, whatever its type.
type snapshot struct {
	name   string
	source latest.Source
	encode func() (json.RawMessage, error)
	// mirror points the field at a new value, and returns the way to set that.
	mirror func(received func(any)) (set func(json.RawMessage) error)
}

func snapshotOf[T any](name string, field *latest.Reader[T]) snapshot {
	return snapshot{
		name: name, source: *field,
		encode: func() (json.RawMessage, error) { return json.Marshal((*field).Get()) },
		mirror: func(received func(any)) func(json.RawMessage) error {
			value := &latest.Value[T]{}
			*field = value
			return func(data json.RawMessage) error {
				var decoded T
				err := json.Unmarshal(data, &decoded)
				if err == nil {
					received(&decoded)
					value.Set(decoded)
				}
				return err
			}
		},
	}
}

const watchName = "watch"

// stateChange has the snapshots that have changed, by name. The first of a watch has all.
type stateChange map[string]json.RawMessage

func stateChanges(ctx context.Context, state *service.State) iter.Seq[stateChange] {
	return func(yield func(stateChange) bool) {
		all := snapshots(state)
		sources, sent := make([]latest.Source, len(all)), make([]<-chan struct{}, len(all))
		for i, s := range all {
			sources[i] = s.source
		}
		for range latest.Changes(ctx, sources...) {
			change := stateChange{}
			for i, s := range all {
				current := s.source.Changed() // the same channel until the value is replaced
				if current == sent[i] {
					continue
				}
				data, err := s.encode()
				if err != nil {
					slog.Error("state not sent", "snapshot", s.name, "error", err)
					return
				}
				sent[i], change[s.name] = current, data
			}
			if !yield(change) {
				return
			}
		}
	}
}

// newMirror returns an empty State, and the way to change it.
func newMirror(received func(any)) (state *service.State, apply func(stateChange) error) {
	state = &service.State{}
	all := snapshots(state)
	setters := make([]func(json.RawMessage) error, len(all))
	for i, s := range all {
		setters[i] = s.mirror(received)
	}
	return state, func(change stateChange) error {
		for i, s := range slices.Backward(all) {
			if data, changed := change[s.name]; changed {
				if err := setters[i](data); err != nil {
					return fmt.Errorf("the app's %s cannot be read: %w", s.name, err)
				}
			}
		}
		return nil
	}
}

// Watch gives a Client on a socket its State, and returns once that is filled. The State follows the app's
// for as long as the returned context lasts, and its cause says why no longer. Nothing is sent at rest.
func (c *Client) Watch(ctx context.Context) (context.Context, error) {
	state, apply := newMirror(c.received)
	ctx, stop := context.WithCancelCause(ctx)
	filled := make(chan struct{})
	markFilled := sync.OnceFunc(func() { close(filled) })
	go func() {
		stop(receiveEach(ctx, c, watchName, none{}, func(change stateChange) bool {
			if err := apply(change); err != nil {
				stop(err)
				return false
			}
			markFilled()
			return true
		}))
	}()
	select {
	case <-filled:
		c.State = state
		return ctx, nil
	case <-ctx.Done():
		return ctx, context.Cause(ctx)
	}
}
