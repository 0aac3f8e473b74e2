package procid

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func started(pid int) string {
	const zombie, exiting = 5, 0x2000 // SZOMB, and P_WEXIT, which is set by the time that kqueue tells of the exit
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie || info.Proc.P_flag&exiting != 0 {
		return ""
	}
	return strconv.FormatInt(info.Proc.P_starttime.Nano(), 10)
}

// exitDescriptor returns one that becomes readable when the process ends.
func exitDescriptor(pid int) (int, error) {
	queue, err := unix.Kqueue()
	if err != nil {
		return 0, err
	}
	exit := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}
	if _, err := unix.Kevent(queue, []unix.Kevent_t{exit}, nil, nil); err != nil {
		_ = unix.Close(queue)
		return 0, err
	}
	return queue, nil
}
