package update

import (
	"errors"
	"fmt"
	"os"
)

// Staged is a verified release that lies beside the installed one. It must be Discarded, whether installed or not.
type Staged struct {
	installed     installation
	current, next version
	unlock        func()
}

func (s *Staged) unpack(archive []byte) error {
	incoming := s.installed.versionPath(s.next)
	if err := s.installed.clearVersion(s.next); err != nil {
		return err
	}
	if err := unpack(archive, s.installed.nameInArchive(), incoming.root); err != nil {
		return err
	}
	if _, err := os.Stat(incoming.executable()); err != nil {
		return fmt.Errorf("it has no %s", s.installed.nameInArchive())
	}
	return nil
}

// Version is the release's.
func (s *Staged) Version() string { return s.next.String() }

// Install replaces the installed copy, and calls try with the place where the old
// executable now is. Unless try succeeds, the old copy and the data files of dataDirs are put back.
func (s *Staged) Install(dataDirs []string, try func(old string) error) error {
	data, err := takeSnapshot(dataDirs)
	if err == nil {
		err = s.installed.swap(s.current, s.next)
	}
	if err != nil {
		return fmt.Errorf("cannot install Perch %s: %w", s.next, err)
	}
	cause := try(s.installed.versionPath(s.current).executable())
	if cause == nil {
		return nil
	}
	if err := errors.Join(s.installed.unswap(s.current, s.next), data.restore()); err != nil {
		return fmt.Errorf("version %s did not start (%w), and %s could not be put back: %w", s.next, cause, s.current, err)
	}
	s.installed.discard(s.current) // an empty folder by now
	return fmt.Errorf("version %s did not start, so %s was put back: %w", s.next, s.current, cause)
}

// Discard clears away what is left of the download.
func (s *Staged) Discard() {
	s.installed.discard(s.next)
	s.unlock()
}
