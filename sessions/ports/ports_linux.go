package ports

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"strconv"
	"strings"
)

// lastLook spares the reading of every process while the same sockets listen on the machine.
type lastLook struct {
	listeners map[string]int
	ports     []int
}

func (f *Finder) find() ([]int, error) {
	listeners := map[string]int{}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		file, err := os.Open(table)
		if errors.Is(err, fs.ErrNotExist) { // IPv6 may be off
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := errors.Join(readListeners(file, listeners), file.Close()); err != nil {
			return nil, err
		}
	}
	if !maps.Equal(listeners, f.last.listeners) {
		f.last = lastLook{listeners, heldBy(f.Processes(), listeners)}
	}
	return f.last.ports, nil
}

// readListeners adds each listening socket's port, under the name that a descriptor's link gives the socket.
func readListeners(table io.Reader, listeners map[string]int) error {
	const address, state, inode, listening = 1, 3, 9, "0A"
	lines := bufio.NewScanner(table)
	for lines.Scan(); lines.Scan(); { // the first is the heading
		fields := strings.Fields(lines.Text())
		if len(fields) <= inode || fields[state] != listening {
			break // listeners come first, and thousands of connections may follow
		}
		_, hex, _ := strings.Cut(fields[address], ":")
		if port, err := strconv.ParseUint(hex, 16, 16); err == nil {
			listeners["socket:["+fields[inode]+"]"] = int(port)
		}
	}
	return lines.Err()
}

func heldBy(pids []int, listeners map[string]int) (ports []int) {
	for _, pid := range pids {
		dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
		descriptors, _ := os.ReadDir(dir) // it may have ended, or be another user's
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(dir + descriptor.Name()); listeners[target] != 0 {
				ports = append(ports, listeners[target])
			}
		}
	}
	return ports
}
