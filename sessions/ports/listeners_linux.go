package ports

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// listeners has the port of each listening socket on the machine, by what a descriptor of it links to.
type listeners map[string]int

func (l listeners) add(inode string, port uint16) { l["socket:["+inode+"]"] = int(port) }

// askKernel uses sock_diag(7), which unlike /proc does not walk the table of all connections.
func askKernel() (listeners, error) {
	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer unix.Close(socket)
	found := listeners{}
	for _, family := range []uint8{unix.AF_INET, unix.AF_INET6} {
		request := struct { // a struct inet_diag_req_v2
			unix.NlMsghdr
			family, protocol, _, _ uint8
			states                 uint32
			_                      [48]byte
		}{family: family, protocol: unix.IPPROTO_TCP, states: 1 << unix.BPF_TCP_LISTEN}
		request.NlMsghdr = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP}
		data, _ := binary.Append(nil, binary.NativeEndian, request) // its size is fixed
		if _, err := unix.Write(socket, data); err != nil {
			return nil, err
		}
		if err := found.receive(socket); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (l listeners) receive(socket int) error {
	const port, inode, size = 4, 68, 72 // in a struct inet_diag_msg
	for buffer := make([]byte, 8<<10); ; {
		n, err := unix.Read(socket, buffer)
		if err != nil {
			return err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:n])
		if err != nil {
			return err
		}
		for _, m := range messages {
			switch {
			case m.Header.Type == unix.NLMSG_DONE && bytes.HasPrefix(m.Data, make([]byte, 4)): // else it holds an error number
				return nil
			case m.Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(m.Data) < size:
				return errors.New("the kernel does not list its sockets")
			}
			l.add(fmt.Sprint(binary.NativeEndian.Uint32(m.Data[inode:])), binary.BigEndian.Uint16(m.Data[port:]))
		}
	}
}

func readTables() (listeners, error) {
	const address, state, inode, listening = 1, 3, 9, "0A"
	table, err := os.ReadFile("/proc/net/tcp")
	table6, _ := os.ReadFile("/proc/net/tcp6") // IPv6 may be off
	found := listeners{}
	for line := range strings.Lines(string(table) + string(table6)) {
		if fields := strings.Fields(line); len(fields) > inode && fields[state] == listening {
			_, hex, _ := strings.Cut(fields[address], ":")
			port, _ := strconv.ParseUint(hex, 16, 16) // zero is no port
			found.add(fields[inode], uint16(port))
		}
	}
	return found, err
}
