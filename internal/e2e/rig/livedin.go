//go:build e2e

package rig

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strconv"
	"strings"
	"sync"

	"perch/internal/base/environ"
)

// Proxy is the user's HTTP proxy. It passes on only what is for the mock API.
type Proxy struct {
	mu      sync.Mutex // guards the fields below
	passed  int
	refused []string
}

// Seen returns how many requests it has passed on, and the addresses that it has refused.
func (p *Proxy) Seen() (passed int, refused []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.passed, p.refused
}

func (p *Proxy) admit(request *http.Request, api string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !strings.HasPrefix(request.URL.String(), api+"/") {
		p.refused = append(p.refused, request.URL.String())
		return false
	}
	p.passed++
	return true
}

func (r *Rig) startProxy() (proxy *Proxy, url string) {
	proxy, api := &Proxy{}, environ.Get(r.Env, "ANTHROPIC_BASE_URL")
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: &http.Transport{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if proxy.admit(request, api) {
			forward.ServeHTTP(w, request)
		} else {
			http.Error(w, "no route", http.StatusBadGateway)
		}
	}))
	r.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return proxy, server.URL
}

// LiveIn makes the home a developer's: shell as UseShell has it and with a proxy, and Claude Code with
// its sandbox on, a status line, and a Stop hook that notes each turn in ~/turns. Claude Code and its
// API are known only to the shell, so the rig's own environment is that of a desktop launcher.
func (r *Rig) LiveIn(shell Shell) *Proxy {
	r.t.Helper()
	proxy, url := r.startProxy()
	r.UseShell(shell, "export HTTP_PROXY="+url+" HTTPS_PROXY="+url)
	r.WriteFile("tools/claude", "#!/bin/sh\nexec '"+environ.Get(r.Env, "PERCH_CLAUDE")+"' \"$@\"\n")
	older := environ.Get(r.Env, "PERCH_CLAUDE") == Older.Path() // which cannot filter sockets as root
	r.Env = environ.Without(r.Env, "PERCH_CLAUDE", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY")
	r.WriteFile(UserSettings, `{
		"permissions": {"defaultMode": "default"},
		"sandbox": {"enabled": true, "failIfUnavailable": true, "autoAllowBashIfSandboxed": false,
			"network": {"allowAllUnixSockets": `+strconv.FormatBool(older)+`}},
		"statusLine": {"type": "command", "command": "echo \"working for $CLIENT\""},
		"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo \"$CLIENT\" >>~/turns"}]}]}
	}`)
	return proxy
}

// Fork makes a trusted project as a contributor has it, and returns its path. Its main tracks upstream and
// origin lags behind, without the file named news. It has the submodule vendor, map.bin in LFS, an .envrc
// that is not yet allowed, and a post-checkout hook that fails without the ignored node_modules.
func (r *Rig) Fork(name string) string {
	r.t.Helper()
	r.WriteFile(".gitconfig", "[user]\nname = Pat\nemail = pat@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n")
	dir := r.Project(name)
	r.Sh(dir, `
		git lfs install --skip-repo
		git init -q ~/remotes/vendor; echo seeds >~/remotes/vendor/stock
		git -C ~/remotes/vendor add stock; git -C ~/remotes/vendor commit -qm Stock
		git init -q
		for remote in origin upstream; do git init -q --bare ~/remotes/$remote.git; git remote add $remote file://$HOME/remotes/$remote.git; done
		git lfs track '*.bin'; echo 'rows of trees' >map.bin
		echo node_modules >.gitignore; mkdir node_modules
		echo 'export CLIENT=the-cider-press' >.envrc
		git submodule -q add ~/remotes/vendor vendor
		git add .; git commit -qm Plant; git push -q origin main
		echo ripe >news; git add news; git commit -qm Ripen; git push -qu upstream main
		echo 'test -d node_modules || { echo "run npm install first" >&2; exit 1; }' >>.git/hooks/post-checkout`)
	r.Trust(dir)
	return dir
}
