//go:build unix

package update

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncAccess does not write, as a file that is open for writing cannot be run.
const syncAccess = os.O_RDONLY

func writable(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }
