package procid

import (
	"context"
	"strconv"

	"golang.org/x/sys/windows"
)

func started(pid int) string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var created, exited, kernel, user windows.Filetime
	event, _ := windows.WaitForSingleObject(process, 0)
	if event == windows.WAIT_OBJECT_0 || windows.GetProcessTimes(process, &created, &exited, &kernel, &user) != nil {
		return ""
	}
	return strconv.FormatInt(created.Nanoseconds(), 10)
}

// awaitSystem returns when the process or ctx ends, or at once if the system cannot tell.
func (id ID) awaitSystem(ctx context.Context) {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(id.PID))
	if err != nil {
		return
	}
	defer func() { _ = windows.CloseHandle(process) }()
	cancelled, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return
	}
	defer func() { _ = windows.CloseHandle(cancelled) }()
	signalled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = windows.SetEvent(cancelled)
		close(signalled)
	})
	if id.Alive() {
		_, _ = windows.WaitForMultipleObjects([]windows.Handle{process, cancelled}, false, windows.INFINITE) // AwaitExit finds out why it returned
	}
	if !stop() {
		<-signalled // before its handle is closed
	}
}
