// Package qualified writes the id of something on another machine, as "ID@MACHINE".
package qualified

import "strings"

// Join returns the id as it is known on other machines. An empty id or machine changes nothing.
func Join[ID ~string](id ID, machine string) ID {
	if id == "" || machine == "" {
		return id
	}
	return id + "@" + ID(machine)
}

// Split undoes Join. The machine is empty for an id of this machine's.
func Split[ID ~string](id ID) (own ID, machine string) {
	at := strings.LastIndexByte(string(id), '@')
	if at < 0 {
		return id, ""
	}
	return id[:at], string(id[at+1:])
}

// Machine returns the machine that Split would.
func Machine[ID ~string](id ID) string {
	_, machine := Split(id)
	return machine
}

// New returns what stands for the id of something that is yet to be made on a machine. It splits into the empty id.
func New[ID ~string](machine string) ID {
	if machine == "" {
		return ""
	}
	return ID("@" + machine)
}
