package ports

import (
	"slices"

	"github.com/shirou/gopsutil/v4/net"
)

type lastLook struct{}

func (f *Finder) find() (ports []int, err error) {
	sockets, err := net.Connections("tcp")
	pids := f.Processes()
	for _, socket := range sockets {
		if socket.Status == "LISTEN" && slices.Contains(pids, int(socket.Pid)) {
			ports = append(ports, int(socket.Laddr.Port))
		}
	}
	return ports, err
}
