//go:build !ci && !linux

package native

func trimHeap() {}
