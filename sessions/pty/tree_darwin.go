package pty

import "golang.org/x/sys/unix"

const getTermios = unix.TIOCGETA

// adoptOrphans cannot be done on macOS, where they go to launchd; tree finds them by the marker.
func adoptOrphans() error { return nil }

func (p *Process) tree() []int { return append(descendants(), marked(p.marker)...) }
