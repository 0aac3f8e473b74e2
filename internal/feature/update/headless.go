package update

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const headlessProduct = "perch-headless"

// Supersedes reports whether one version should take another's place. Of two releases the later does, and otherwise any that differs.
func Supersedes(own, other string) bool {
	mine, released := parseVersion(own)
	theirs, alsoReleased := parseVersion(other)
	if released && alsoReleased {
		return mine.after(theirs)
	}
	return own != other
}

// Headless returns the headless build of this version for a system: from beside the executable, or else from the signed release.
func (u *Updater) Headless(ctx context.Context, executable, goos, goarch string, downloaded func(percent int)) ([]byte, error) {
	beside := filepath.Join(filepath.Dir(executable), headlessProduct)
	candidates := []string{beside + "-" + filepath.Base(goos+"-"+goarch)}
	if goos == runtime.GOOS && goarch == runtime.GOARCH {
		if product == headlessProduct {
			candidates = append(candidates, executable)
		}
		candidates = append(candidates, beside)
	}
	for _, path := range candidates {
		if build, err := os.ReadFile(path); err == nil {
			return build, nil
		}
	}
	if !u.released {
		return nil, fmt.Errorf("there is no headless build for %s/%s; make one with GOOS=%[1]s GOARCH=%[2]s make headless, and give its path with --binary or in the form", goos, goarch)
	}
	build, err := u.source.downloadHeadless(ctx, goos, goarch, downloaded)
	if err != nil {
		return nil, fmt.Errorf("cannot get release %s for %s/%s: %w", u.source.running, goos, goarch, err)
	}
	return build, nil
}

func (s source) downloadHeadless(ctx context.Context, goos, goarch string, downloaded func(percent int)) ([]byte, error) {
	own, err := fetchListing(ctx, strings.TrimSuffix(s.url, "latest")+"tags/v"+s.running.String())
	if err != nil {
		return nil, err
	}
	r, err := s.verify(ctx, own, s.running, archiveName(headlessProduct, s.running.String(), goos, goarch))
	if err != nil {
		return nil, err
	}
	archive, err := r.download(ctx, downloaded)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", headlessProduct)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := unpack(archive, "perch", filepath.Join(dir, "perch")); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, "perch"))
}
