// Package updatetest is a GitHub on loopback, with one repository and its latest release.
package updatetest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"perch/internal/feature/update"
)

const repository = "example/perch"

// Release is what GitHub has, rightly signed or not.
type Release struct {
	Version string
	Files   map[string][]byte // by name
	// Cut has the connection drop halfway through the archive.
	Cut bool
}

// GitHub serves the Release that was published last.
type GitHub struct {
	// Origin is for the builds that update from here.
	Origin update.Origin
	Key    ed25519.PrivateKey
	// Checks counts the requests for the latest release.
	Checks atomic.Int32

	latest atomic.Pointer[Release]
}

// Start runs one for the length of the test, which fails if a request carries credentials.
func Start(t testing.TB) *GitHub {
	public, private, _ := ed25519.GenerateKey(nil) // its source of randomness never fails
	g := &GitHub{Key: private}
	g.Publish(Release{Version: "0.0.1"})
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/"+repository+"/releases/latest", g.list)
	mux.HandleFunc("GET /repos/"+repository+"/releases/tags/{tag}", g.list)
	mux.HandleFunc("GET /download/{name}", g.download)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("%s was asked for with credentials", r.URL)
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.Origin = update.Origin{API: server.URL, Repository: repository, PublicKey: base64.StdEncoding.EncodeToString(public)}
	return g
}

// Publish makes r the latest release. It must not be changed afterwards.
func (g *GitHub) Publish(r Release) { g.latest.Store(&r) }

func (g *GitHub) list(w http.ResponseWriter, r *http.Request) {
	type asset struct {
		Name string `json:"name"`
		URL  string `json:"browser_download_url"`
		Size int    `json:"size"`
	}
	var reply struct {
		Tag    string  `json:"tag_name"`
		Assets []asset `json:"assets"`
	}
	latest := g.latest.Load()
	reply.Tag = "v" + latest.Version
	for name, content := range latest.Files {
		reply.Assets = append(reply.Assets, asset{name, "http://" + r.Host + "/download/" + name, len(content)})
	}
	g.Checks.Add(1)
	_ = json.NewEncoder(w).Encode(reply)
}

func (g *GitHub) download(w http.ResponseWriter, r *http.Request) {
	latest, name := g.latest.Load(), r.PathValue("name")
	content := latest.Files[name]
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	if latest.Cut && name == update.ArchiveName(latest.Version) {
		content = content[:len(content)/2]
	}
	_, _ = w.Write(content)
}

// Signed returns a valid release whose archive has those files, by their paths below its top folder.
func (g *GitHub) Signed(version string, files map[string][]byte) Release {
	var archive bytes.Buffer // which never fails a write
	zipped, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression)
	members := tar.NewWriter(zipped)
	for path, content := range files {
		_ = members.WriteHeader(&tar.Header{Name: "top/" + path, Mode: 0o755, Size: int64(len(content))})
		_, _ = members.Write(content)
	}
	_, _ = members.Close(), zipped.Close()

	name := update.ArchiveName(version)
	checksums := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	return Release{Version: version, Files: map[string][]byte{
		name: archive.Bytes(), update.ChecksumsName: checksums, update.SignatureName: ed25519.Sign(g.Key, checksums),
	}}
}
