package update

import "os"

// syncAccess writes, as only then can a file be synced.
const syncAccess = os.O_WRONLY

// writable tries it, as only a real write accounts for the folder's whole access list.
func writable(dir string) bool {
	probe, err := os.MkdirTemp(dir, ".perch-")
	return err == nil && os.Remove(probe) == nil
}
