package update

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Origin is where updates come from and who signs them. Only the linker sets it.
type Origin struct {
	// API is the base address of GitHub's API, and Repository the "owner/name" that has the releases.
	API, Repository string
	// PublicKey is the Ed25519 key of the releases, in base64.
	PublicKey string
}

// source returns the releases as that version of Perch sees them, if it can have any.
func (o Origin) source(version string) (source, bool) {
	running, released := parseVersion(version)
	key, err := base64.StdEncoding.DecodeString(o.PublicKey)
	if !released || o.API == "" || o.Repository == "" || err != nil || len(key) != ed25519.PublicKeySize {
		return source{}, false
	}
	return source{url: o.API + "/repos/" + o.Repository + "/releases/latest", key: key, running: running}, true
}

// version is a release's major, minor and patch numbers.
type version [3]uint64

// parseVersion accepts only those of releases. One such as 1.2.0-3-g1a2b3c is a later
// commit to git but an earlier version to semver, so it has no safe place in the order.
func parseVersion(text string) (v version, ok bool) {
	parts := strings.Split(strings.TrimPrefix(text, "v"), ".")
	if len(parts) != len(v) {
		return version{}, false
	}
	for i, part := range parts {
		number, err := strconv.ParseUint(part, 10, 32)
		if err != nil {
			return version{}, false
		}
		v[i] = number
	}
	return v, true
}

func (v version) after(other version) bool { return slices.Compare(v[:], other[:]) > 0 }

func (v version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }
