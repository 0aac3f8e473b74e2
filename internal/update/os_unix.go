//go:build unix

package update

import (
	"os"

	"golang.org/x/sys/unix"
)

const syncAccess = os.O_RDONLY

func writable(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }
