package gh

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"go.yaml.in/yaml/v3"

	"perch/internal/base/environ"
	"perch/persist"
)

// Accounts returns those that gh is logged in to, for a user with that environment. It reads
// gh's list rather than run gh auth status, which wants the network and every token.
func Accounts(env []string) ([]Account, error) {
	path := filepath.Join(configDir(env), "hosts.yml")
	data, err := persist.ReadFile(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var hosts map[string]struct {
		User  string
		Users map[string]struct{}
	}
	if yaml.Unmarshal(data, &hosts) != nil {
		return nil, fmt.Errorf("%s cannot be read; see gh auth status", path) // the cause could quote a token
	}
	var accounts []Account
	for _, host := range slices.Sorted(maps.Keys(hosts)) {
		logins := slices.Sorted(maps.Keys(hosts[host].Users))
		if active := hosts[host].User; len(logins) == 0 && active != "" {
			logins = []string{active}
		}
		for _, login := range logins {
			accounts = append(accounts, Account{Host: host, Login: login})
		}
	}
	return accounts, nil
}

// configDir follows gh help environment.
func configDir(env []string) string {
	if dir := environ.Get(env, "GH_CONFIG_DIR"); dir != "" {
		return dir
	}
	if dir := environ.Get(env, "XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "gh")
	}
	if dir := environ.Get(env, "AppData"); dir != "" && runtime.GOOS == "windows" {
		return filepath.Join(dir, "GitHub CLI")
	}
	return filepath.Join(environ.Get(env, "HOME"), ".config", "gh")
}
