package ports

import (
	"maps"
	"os"
	"strconv"
)

// lastLook spares the reading of every process while the same sockets listen on the machine.
type lastLook struct {
	listeners listeners
	ports     []int
}

func (f *Finder) find() ([]int, error) {
	now, err := askKernel()
	if err != nil { // a kernel can be built without sock_diag
		now, err = readTables()
	}
	if err != nil {
		return nil, err
	}
	if !maps.Equal(now, f.last.listeners) {
		f.last = lastLook{now, now.heldBy(f.Processes())}
	}
	return f.last.ports, nil
}

func (l listeners) heldBy(pids []int) (ports []int) {
	for _, pid := range pids {
		dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
		descriptors, _ := os.ReadDir(dir) // it may have ended, or be another user's
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(dir + descriptor.Name()); l[target] != 0 {
				ports = append(ports, l[target])
			}
		}
	}
	return ports
}
