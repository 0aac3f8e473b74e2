package persist

import "os"

func shortTempDir() string { return os.TempDir() }

// checkPrivate relies on the access list that folders inherit from the user's profile.
func checkPrivate(dir string) error {
	_, err := os.Stat(dir)
	return err
}

// syncDir has nothing to do: the replacing move is write-through.
func syncDir(string) error { return nil }
