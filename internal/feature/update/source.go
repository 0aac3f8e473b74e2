package update

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"
)

// The files of a release besides its archives.
const (
	ChecksumsName = "checksums.txt"
	SignatureName = ChecksumsName + ".sig"
)

const (
	checkTimeout = time.Minute
	maxListing   = 1 << 20
	maxArchive   = 256 << 20
)

// ArchiveName names a release's archive for this system. As the signed checksums
// list it by that name, an old release cannot be passed off as a new one.
func ArchiveName(version string) string {
	return archiveName(product, version, runtime.GOOS, runtime.GOARCH)
}

func archiveName(product, version, goos, goarch string) string {
	return fmt.Sprintf("%s_%s_%s_%s.tar.gz", product, version, goos, goarch)
}

// source is a repository's releases.
type source struct {
	url     string
	key     ed25519.PublicKey
	running version
}

// release is one whose signature has been verified.
type release struct {
	version version
	archive asset
	sha256  string
}

// listing is GitHub's account of a release, none of which is trusted.
type listing struct {
	Tag    string  `json:"tag_name"`
	Assets []asset `json:"assets"`
}

type asset struct {
	Name string `json:"name"`
	URL  string `json:"browser_download_url"`
	Size int64  `json:"size"`
}

// ErrUpToDate says that there is no newer release.
var ErrUpToDate = errors.New("there is no newer release")

// newer returns the latest release, or ErrUpToDate.
func (s source) newer(ctx context.Context) (release, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	latest, err := fetchListing(ctx, s.url)
	if err != nil {
		return release{}, fmt.Errorf("cannot look for releases: %w", err)
	}
	v, ok := parseVersion(latest.Tag)
	if !ok || !v.after(s.running) {
		return release{}, ErrUpToDate
	}
	r, err := s.verify(ctx, latest, v, ArchiveName(v.String()))
	if err != nil {
		return release{}, fmt.Errorf("cannot use release %s: %w", v, err)
	}
	return r, nil
}

func fetchListing(ctx context.Context, url string) (l listing, err error) {
	body, err := fetchSmall(ctx, url)
	if err == nil {
		err = json.Unmarshal(body, &l)
	}
	return l, err
}

func (s source) verify(ctx context.Context, l listing, v version, name string) (release, error) {
	archive, err := l.asset(name)
	if err != nil {
		return release{}, err
	}
	if archive.Size <= 0 || archive.Size > maxArchive {
		return release{}, fmt.Errorf("its archive is said to have %d bytes", archive.Size)
	}
	checksums, err := l.read(ctx, ChecksumsName)
	if err != nil {
		return release{}, err
	}
	signature, err := l.read(ctx, SignatureName)
	if err != nil {
		return release{}, err
	}
	if !ed25519.Verify(s.key, checksums, signature) {
		return release{}, errors.New("it is not signed with Perch's key")
	}
	for line := range strings.Lines(string(checksums)) {
		if fields := strings.Fields(line); len(fields) == 2 && fields[1] == archive.Name {
			return release{version: v, archive: archive, sha256: fields[0]}, nil
		}
	}
	return release{}, fmt.Errorf("its signature does not cover %s", archive.Name)
}

func (l listing) asset(name string) (asset, error) {
	for _, a := range l.Assets {
		if a.Name == name {
			return a, nil
		}
	}
	return asset{}, fmt.Errorf("it has no %s", name)
}

func (l listing) read(ctx context.Context, name string) ([]byte, error) {
	a, err := l.asset(name)
	if err != nil {
		return nil, err
	}
	return fetchSmall(ctx, a.URL)
}
