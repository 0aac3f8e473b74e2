//go:build e2e

// Package fakegithub is a GitHub on loopback that the real gh and git talk to.
//
// They reach it as an HTTPS proxy that answers for every host itself, so they keep
// their real URLs and their rules about which token goes to which host.
package fakegithub

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"perch/internal/e2e/await"
)

// The hosts that it has a certificate for.
const (
	Host       = "github.com"
	Enterprise = "git.example.com"
)

// Visit is a request that carried credentials.
type Visit struct {
	// Login is empty if the token is nobody's.
	Login, Host, Path string
}

// Handler answers an API request that login made.
type Handler func(w http.ResponseWriter, r *http.Request, login string)

// Server is the fake. Its repositories are private, and open to every user.
type Server struct {
	t     await.T
	dir   string
	proxy string
	api   *http.ServeMux

	mu     sync.Mutex // guards the fields below
	logins map[string]string
	visits []Visit
}

// Start serves until the test ends.
func Start(t await.T) *Server {
	t.Helper()
	dir, err := os.MkdirTemp("", "github")
	await.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	s := &Server{t: t, dir: dir, api: http.NewServeMux(), logins: map[string]string{}}
	s.Handle("GET /user", func(w http.ResponseWriter, _ *http.Request, login string) {
		_ = json.NewEncoder(w).Encode(map[string]string{"login": login})
	})

	site := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	site.TLS, err = selfSigned(s.certificatePath(), Host, "api."+Host, Enterprise)
	await.Must(t, err)
	site.Config.ErrorLog = log.New(io.Discard, "", 0) // Claude Code tries hosts that the certificate lacks
	site.StartTLS()
	t.Cleanup(site.Close)
	proxy := httptest.NewServer(tunnelTo(site.Listener.Addr()))
	t.Cleanup(proxy.Close)
	s.proxy = proxy.URL
	return s
}

func (s *Server) certificatePath() string { return filepath.Join(s.dir, "certificate.pem") }

// Env returns the variables that send gh and git here.
func (s *Server) Env() []string {
	return []string{
		"HTTPS_PROXY=" + s.proxy, "NO_PROXY=127.0.0.1,localhost",
		"SSL_CERT_FILE=" + s.certificatePath(), "GIT_SSL_CAINFO=" + s.certificatePath(),
	}
}

// AddUser returns a new token for login.
func (s *Server) AddUser(login string) (token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	token = "gho_" + rand.Text()
	s.logins[token] = login
	return token
}

// AddRepository makes an empty repository, named as owner/name, and returns its folder.
func (s *Server) AddRepository(name string) string {
	s.t.Helper()
	dir := filepath.Join(s.dir, name+".git")
	cmd := exec.Command("git", "init", "--bare", "--initial-branch=main", dir)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	await.Must(s.t, cmd.Run())
	return dir
}

// Handle adds to the API of every host. The pattern is a ServeMux's, such as "POST /graphql".
func (s *Server) Handle(pattern string, handler Handler) {
	s.api.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { handler(w, r, s.loginOf(tokenIn(r))) })
}

// Visits returns those so far, oldest first.
func (s *Server) Visits() []Visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.visits)
}

func (s *Server) loginOf(token string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logins[token]
}

func tokenIn(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	login := s.loginOf(tokenIn(r))
	if tokenIn(r) != "" {
		s.mu.Lock()
		s.visits = append(s.visits, Visit{Login: login, Host: r.Host, Path: r.URL.Path})
		s.mu.Unlock()
	}
	switch {
	case login == "" || len(r.Header.Values("Authorization")) > 1:
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = io.WriteString(w, `{"message": "Bad credentials"}`)
	case strings.Contains(r.URL.Path, ".git/"):
		backend := cgi.Handler{Path: "/usr/bin/git", Args: []string{"http-backend"}, Stderr: io.Discard, Env: []string{
			"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=" + login,
		}}
		backend.ServeHTTP(w, r)
	default:
		// An enterprise host has its API under /api/v3 and /api/graphql.
		r.URL.Path = strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/api"), "/v3")
		w.Header().Set("Content-Type", "application/json")
		s.api.ServeHTTP(w, r)
	}
}

// tunnelTo is a proxy that connects every caller to site, whatever host it asks for.
func tunnelTo(site net.Addr) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial(site.Network(), site.String())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n") // a caller that has gone ends the copying too
		go func() { _, _ = io.Copy(far, near); far.Close() }()
		_, _ = io.Copy(near, far)
	}
}
