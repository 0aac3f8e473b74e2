package workspace

// Open is Load for a caller that prunes nothing.
func (s *Store) Open(folders map[string]string) error {
	s.Load(folders, func(string) bool { return true })
	return nil
}
