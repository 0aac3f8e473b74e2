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
	const shortest = 8 // a shorter value is a switch or a count
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		telling := func(word string) bool { return strings.Contains(strings.ToUpper(name), word) }
		if len(value) >= shortest && slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD", "_KEY"}, telling) {
			secrets = append(secrets, value)
		}
		_, header, _ := strings.Cut(value, "Authorization: Basic ") // as git is given a token
		if encoded, _, _ := strings.Cut(header, "'"); len(encoded) >= shortest {
			secrets = append(secrets, encoded)
		}
	}
	return secrets
}

// Listed reports whether name is among names or starts with one of prefixes. Both are separated by white space.
func Listed(name, names, prefixes string) bool {
	return slices.Contains(strings.Fields(names), name) ||
		slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// IsDesktop reports whether a variable is one that any program on the desktop needs. It
// goes by a list, because a shell's other variables often hold tokens under any name.
func IsDesktop(name string) bool {
	const (
		names = `HOME USER LOGNAME PATH SHELL TMPDIR TZ TZDIR LANG LANGUAGE LOCALE_ARCHIVE LD_LIBRARY_PATH
			DISPLAY WAYLAND_DISPLAY SWAYSOCK XAUTHORITY XMODIFIERS DESKTOP_SESSION DRI_PRIME SSL_CERT_FILE SSL_CERT_DIR
			HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY AUTO_PROXY CHROMIUM_FLAGS CHROME_DEVEL_SANDBOX
			SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERNAME USERDOMAIN USERPROFILE HOMEDRIVE HOMEPATH
			APPDATA LOCALAPPDATA ALLUSERSPROFILE PUBLIC COMPUTERNAME SESSIONNAME OS`
		prefixes = `LC_ XDG_ DBUS_ GTK_ GDK_ GIO_ QT_ KDE_ GNOME_ XCURSOR_ FONTCONFIG_ IBUS_ PULSE_ PIPEWIRE_ KRB5
			LIBGL_ LIBVA_ MESA_ VK_ __GL __NV_ __CF_ PROGRAM COMMONPROGRAM PROCESSOR_`
	)
	return Listed(strings.ToUpper(name), names, prefixes)
}
