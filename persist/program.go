package persist

import "os"

// CopyProgram copies an executable, for where a link to it cannot be made.
func CopyProgram(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o700)
}
