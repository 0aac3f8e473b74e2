package board

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"perch/internal/base/confine"
	"perch/internal/base/latest"
	"perch/persist"
)

// Source is what a workspace's board shows.
type Source string

// The sources. The empty one is Cards.
const (
	Cards  Source = "cards"
	GitHub Source = "github"
)

// Location is where a workspace's board is. The zero Location is cards in .perch/tasks.
type Location struct {
	// Folder is absolute, or else within the workspace's.
	Folder string `json:"folder,omitempty"`
	Source Source `json:"source,omitempty"`
}

// DefaultFolder is where in a workspace its cards are, unless its Location says otherwise.
const DefaultFolder = ".perch/tasks"

// In returns the board at this place, for a workspace in dir.
func (p Location) In(dir string) Board {
	dir = filepath.Clean(dir)
	b := Board{Dir: filepath.Join(dir, cmp.Or(p.Folder, DefaultFolder)), root: dir, workspaceDir: dir}
	if filepath.IsAbs(p.Folder) {
		b.Dir, b.root = filepath.Clean(p.Folder), filepath.Clean(p.Folder)
	}
	return b
}

func (p Location) check() error {
	if p.Source != "" && p.Source != Cards && p.Source != GitHub {
		return fmt.Errorf("a board's source is %s or %s, not %q", Cards, GitHub, p.Source)
	}
	return nil
}

// Locations has the Location of each workspace, by its id.
type Locations struct {
	Of map[string]Location `json:"boards"`
}

func (p Locations) check() error {
	for _, id := range slices.Sorted(maps.Keys(p.Of)) {
		if err := p.Of[id].check(); err != nil {
			return persist.At(err, "boards", id, "source")
		}
	}
	return nil
}

// Link says which card a session was started from.
type Link struct {
	Workspace string `json:"workspace"`
	Card      ID     `json:"card"`
	// From is the step that the card came from, until the session has started.
	From string `json:"from,omitempty"`
	// Failed says that the session did not start, and the card was moved back.
	Failed bool `json:"failed,omitempty"`
	// Reminded says that the session has had its one reminder.
	Reminded bool `json:"reminded,omitempty"`
}

// Links has the Link of each session, by its id.
type Links struct {
	Of map[string]Link `json:"sessions"`
}

// Store keeps what Perch itself knows about boards. It is safe for concurrent use.
type Store struct {
	locations persist.Store[Locations]
	moving    sync.Mutex // one change of place at a time
	links     persist.Table[Links]
}

// NewStore returns an empty Store. Open loads it.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.locations.File = persist.File[Locations]{Path: filepath.Join(home.Config, "boards.json"), Version: 1, Edited: true, Check: Locations.check, OnUnknownKey: refuseMisspelt[Locations]}
	s.links.File = persist.File[Links]{Path: filepath.Join(home.State, "card-sessions.json"), Version: 1}
	s.links.Merge = func(saved, edited Links) Links {
		for session, link := range edited.Of {
			saved.Of = with(saved.Of, session, link)
		}
		return saved
	}
	return s
}

// refuseMisspelt keeps a typo such as "foldr" from silently meaning the default.
func refuseMisspelt[T any](_ *T, key persist.UnknownKey) error {
	if key.Misspelt {
		return key
	}
	return nil
}

// Open loads what was saved. The Files report their errors.
func (s *Store) Open() {
	_ = s.locations.Reread()
	_ = s.links.Load()
}

// Files are boards.json and card-sessions.json.
func (s *Store) Files() []persist.Watched { return []persist.Watched{&s.locations, &s.links} }

// ReadLocations returns the saved places, and changes nothing.
func (s *Store) ReadLocations() (Locations, error) { return s.locations.File.Read() }

// UnknownKeys names those of boards.json, if it has any.
func (s *Store) UnknownKeys() error {
	keys, _ := s.locations.File.ReadWithUnknownKeys() // ReadLocations reports it
	return persist.UnknownKeys(s.locations.Path(), keys)
}

// Locations is where the boards are, unless there is a LocationsErr.
func (s *Store) Locations() latest.Reader[Locations] { return s.locations.Current() }

// LocationsErr is why the places could not be read at the last try, or nil.
func (s *Store) LocationsErr() error { return s.locations.Err().Get() }

// Links is the sessions that were started from cards.
func (s *Store) Links() latest.Reader[Links] { return s.links.Current() }

// SaveLinks returns nil once the saved links have been read, and every change is on disk.
func (s *Store) SaveLinks() error { return s.links.Flush() }

// Board returns the board of the workspace in dir, last known to be at place. It follows a change of folder, and does no I/O until it is used.
func (s *Store) Board(workspace, dir string, place Location) Board {
	b := place.In(dir)
	b.store, b.workspace = s, workspace
	return b
}

// SetLocation moves the board of the workspace in dir, and with bring, its cards too, which it counts.
func (s *Store) SetLocation(workspace, dir string, to Location, bring bool) (brought int, err error) {
	s.moving.Lock()
	defer s.moving.Unlock()
	places, err := s.ReadLocations()
	if err = errors.Join(err, to.check()); err != nil {
		return 0, err
	}
	from := places.Of[workspace]
	if to.Folder != from.Folder {
		if err := cmp.Or(confine.Check(to.In(dir).Dir), to.In(dir).Check()); err != nil {
			return 0, err
		}
	}
	save := func() error {
		return s.locations.Change(func(places *Locations) error {
			places.Of = with(places.Of, workspace, to)
			return nil
		})
	}
	if !bring {
		return 0, save()
	}
	return from.In(dir).moveCardsTo(to.In(dir), save)
}

// EditLink changes a session's link. The zero Link stands for none, either way. The
// change takes effect even if it cannot be saved.
func (s *Store) EditLink(session string, change func(*Link)) error {
	s.links.Edit(func(links Links) Links {
		link := links.Of[session]
		change(&link)
		if link == links.Of[session] {
			return links
		}
		return Links{with(links.Of, session, link)}
	})
	return s.SaveLinks()
}

// with returns a copy of table that has the row, or for a zero one, lacks it.
func with[Row comparable](table map[string]Row, key string, row Row) map[string]Row {
	changed := make(map[string]Row, len(table)+1)
	maps.Copy(changed, table)
	changed[key] = row
	if row == *new(Row) {
		delete(changed, key)
	}
	return changed
}
