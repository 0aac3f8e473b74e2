// Package environ reads and edits lists of NAME=value entries. Its functions return copies.
package environ

import (
	"runtime"
	"slices"
	"strings"
)

// Name returns the name in an entry.
func Name(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

func named(entry, name string) bool {
	return Name(entry) == name || runtime.GOOS == "windows" && strings.EqualFold(Name(entry), name)
}

// Get returns a variable's value.
func Get(env []string, name string) string {
	if i := slices.IndexFunc(env, func(entry string) bool { return named(entry, name) }); i >= 0 {
		return strings.TrimPrefix(env[i][len(name):], "=")
	}
	return ""
}

// Without returns env less the named variables.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return named(entry, name) })
	})
}

// With returns env with entries added, each replacing any of the same name.
func With(env []string, entries ...string) []string {
	for _, entry := range entries {
		env = append(Without(env, Name(entry)), entry)
	}
	return env
}

// Secrets returns the values that look like tokens or passwords, going by their names.
func Secrets(env []string) (secrets []string) {
	const shortest = 8 // anything less is a switch or a count
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		telling := func(word string) bool { return strings.Contains(strings.ToUpper(name), word) }
		if len(value) >= shortest && slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD", "_KEY"}, telling) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}
