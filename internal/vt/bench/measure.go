package main

import (
	"os"
	"runtime"

	"github.com/shirou/gopsutil/v4/process"

	"perch/internal/vt/peer"
)

// speed measures our terminal as [peer.Peer.Speed] measures xterm.js.
func speed(job peer.Job) (float64, error) {
	term := job.Play()
	start, err := cpuSeconds()
	played, now := 0, start
	for err == nil && now-start < roundSeconds {
		job.Replay(term)
		played += len(job.Data)
		now, err = cpuSeconds()
	}
	return float64(played) / (now - start), err
}

func cpuSeconds() (float64, error) {
	times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	if err != nil {
		return 0, err
	}
	return times.User + times.System, nil
}

// heap measures our terminal as [peer.Peer.Heap] measures xterm.js.
func heap(job peer.Job) float64 {
	before := liveBytes()
	term := job.Play()
	after := liveBytes()
	runtime.KeepAlive(term)
	runtime.KeepAlive(job)
	return after - before
}

func liveBytes() float64 {
	runtime.GC()
	runtime.GC() // the first only sets aside what pools hold
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
