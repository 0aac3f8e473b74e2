// Package ports keeps ten TCP ports for each checkout, so that their servers can run at once.
//
// A checkout has the same ports for as long as its folder exists. Nothing stops another program from using them.
package ports

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"perch/persist"
)

// The range lies above the usual servers' ports, and below those that systems hand out for outgoing connections.
const (
	lowest    = 20000
	blockSize = 10
	blocks    = 1000
)

type saved struct {
	// First has the first port of each checkout.
	First map[string]int `json:"first,omitempty"`
}

// Store owns the ports of one home. It is safe for concurrent use.
type Store struct{ file persist.Store[saved] }

// NewStore returns a Store, which reads its file when first asked.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.file.File = persist.File[saved]{Path: filepath.Join(home.State, "ports.json"), Version: 1}
	return s
}

// First returns the first of a checkout's ports. With an error it is usable, but may be another's too.
func (s *Store) First(checkout string) (int, error) {
	if port, kept := s.file.Current().Get().First[checkout]; kept {
		return port, nil
	}
	port := nthChoice(checkout, 0)
	err := s.file.Change(func(content *saved) error {
		if kept, found := content.First[checkout]; found {
			port = kept
			return nil
		}
		first := map[string]int{}
		for dir, kept := range content.First {
			if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
				first[dir] = kept
			}
		}
		taken := slices.Collect(maps.Values(first))
		for n := range blocks {
			if choice := nthChoice(checkout, n); !slices.Contains(taken, choice) && !inUse(choice) {
				port, first[checkout], content.First = choice, choice, first
				return nil
			}
		}
		return errors.New("every block of ports is taken")
	})
	return port, err
}

// nthChoice starts from the path, so that a worktree which is made again is likely to get its old ports.
func nthChoice(checkout string, n int) int {
	return lowest + (int(crc32.ChecksumIEEE([]byte(checkout))%blocks)+n)%blocks*blockSize
}

func inUse(port int) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	return err != nil || listener.Close() != nil
}
