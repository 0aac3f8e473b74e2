package ports

import (
	"os/exec"
	"strconv"
	"strings"
)

type lastLook struct{}

func (f *Finder) find() (ports []int, err error) {
	var pids []string
	for _, pid := range f.Processes() {
		pids = append(pids, strconv.Itoa(pid))
	}
	if len(pids) == 0 {
		return nil, nil
	}
	lsof := exec.Command("/usr/sbin/lsof", "-bnPw", "-a", "-iTCP", "-sTCP:LISTEN", "-Fn", "-p", strings.Join(pids, ","))
	// It fails when it finds nothing. In a keeper, which reaps every child, the wait for it can fail too.
	listing, err := lsof.Output()
	if lsof.Process == nil {
		return nil, err
	}
	for _, line := range strings.Fields(string(listing)) {
		if port, err := strconv.Atoi(line[strings.LastIndexByte(line, ':')+1:]); err == nil && line[0] == 'n' {
			ports = append(ports, port)
		}
	}
	return ports, nil
}
