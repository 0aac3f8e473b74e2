package autostart

import (
	"errors"

	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Task Manager switches an entry off, by making its first byte odd.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

// Enabled reports whether the system has the entry.
func (e Entry) Enabled() bool {
	approval := e.value(approvedKey)
	return len(e.value(runKey)) > 0 && (len(approval) == 0 || approval[0]%2 == 0)
}

// value returns the entry's bytes under a key, or none.
func (e Entry) value(path string) []byte {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	data := make([]byte, 4096)
	size, _, err := key.GetValue(e.name(), data)
	if err != nil {
		return nil
	}
	return data[:size]
}

func (e Entry) add() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue(e.name(), e.commandLine()), e.removeFrom(approvedKey))
}

func (e Entry) remove() error { return errors.Join(e.removeFrom(runKey), e.removeFrom(approvedKey)) }

func (e Entry) removeFrom(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err == nil {
		defer key.Close()
		err = key.DeleteValue(e.name())
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}
