package workspace

// Reread takes in what the user has written in the file. If that cannot be read, the list stays as it is.
func (s *Store) Reread() {
	s.saving.Lock()
	defer s.saving.Unlock()
	if list, err := s.Read(); err == nil { // the next change reports it
		s.publish(list)
	}
}
