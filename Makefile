VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
TESTFLAGS ?=
SOAK      ?= 30m
RACE_PACKAGES ?= ./...
# Property tests are repeatable. To explore, set it to 0.
export RAPID_SEED ?= 1
PREFIX    ?= $(HOME)/.local
# A build updates itself only if it has both: see docs/releasing.md.
REPOSITORY ?=
PUBLIC_KEY ?=

EXE   := $(shell go env GOEXE)
PERCH := .build/perch$(EXE)
LDFLAGS := -s -w -X main.version=$(VERSION) -X main.repository=$(REPOSITORY) -X main.publicKey=$(PUBLIC_KEY)
# The tests check that this build takes over from the one at RELEASED_COMMIT.
RELEASED_COMMIT := 7c2a150
RELEASED := .tools/perch-$(RELEASED_COMMIT)/perch
LINT  := $(or $(shell command -v golangci-lint),.tools/lint/bin/golangci-lint)
ACTIONLINT := $(or $(shell command -v actionlint),.tools/actionlint/bin/actionlint)
XTERM := .tools/xterm/node_modules/@xterm/headless/package.json
GITHUB_SCHEMA := .tools/github-schema/node_modules/@octokit/graphql-schema/package.json
XTERM_WEB := .tools/xterm-web/node_modules/@xterm/xterm/package.json
GH    := .tools/gh/bin/gh
SSHD  := .tools/openssh/bin/sshd
CLAUDE_VERSIONS := $(shell sed -n 's/.* Claude = "\([0-9.]*\)".*/\1/p' internal/e2e/rig/claude.go)
CLAUDES := $(CLAUDE_VERSIONS:%=.tools/claude-%/node_modules/.bin/claude)
pinned = $(shell sed -n 's/.*$(1)Version *= "\([0-9.]*\)".*/\1/p' internal/e2e/rig/agents.go)
AGENTS := .tools/codex-$(call pinned,codex)/node_modules/.bin/codex .tools/opencode-$(call pinned,openCode)/node_modules/.bin/opencode

NPM_INSTALL := npm install --no-save --no-package-lock --no-audit --no-fund --prefix
E2E_TEST    := PERCH_E2E_BINARY=$(CURDIR)/$(PERCH) go test -tags e2e -count=1 -timeout 25m

# On macOS, Fyne needs cgo even without a display driver.
TEST_CGO = $(if $(filter darwin,$(shell go env GOOS)),1,0)

.PHONY: run build headless package-headless install uninstall package test race lint e2e e2e-all desktops bench soak demo sandbox clean help e2e-needs rig desktop-packages build-packages
.NOTPARALLEL:

run: build ## Set up, build and start the app
	$(PERCH)

# No -trimpath: it would compile GLFW again, apart from the copy that vet and the tests use.
build: build-packages ## Build .build/perch
	$(if $(EXE),sh .ci/resources '$(VERSION)')
	go build -ldflags '$(LDFLAGS)' -o $(PERCH) .

headless: ## Build .build/perch-headless, which is static and has no windows; set GOARCH for another machine
	CGO_ENABLED=0 go build -tags headless -ldflags '$(LDFLAGS)' -o $(basename $(PERCH))-headless$(EXE) .

install: build ## Install the binary, a desktop entry and an icon under PREFIX (~/.local)
	BINARY='$(PERCH)' ICON=assets/icon.png PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' .ci/install

uninstall: ## Remove what install put there
	PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' .ci/install --remove

package: build ## Pack a release's archive, and on Linux a .deb, in .build/dist
	sh .ci/package '$(PERCH)' '$(VERSION)' .build/dist

package-headless: ## Pack the headless archives for Linux on amd64 and arm64, in .build/dist
	for arch in amd64 arm64; do \
		export GOOS=linux GOARCH=$$arch; \
		$(MAKE) headless PERCH=.build/$$arch/perch && sh .ci/package .build/$$arch/perch-headless '$(VERSION)' .build/dist || exit 1; \
	done

test: ## Run the tests that need no display, C compiler or Claude Code
	CGO_ENABLED=$(TEST_CGO) go test -tags ci -parallel 4 $(TESTFLAGS) ./...

# The two tests that it leaves out are about crashes, not races, and would take minutes.
# By default the detector sleeps for a second as each process ends.
race: build-packages ## Run those under the race detector
	GORACE=atexit_sleep_ms=0 go test -race -tags ci -parallel 4 -skip '^Test(NoFault|KillingTheApp)' $(TESTFLAGS) $(RACE_PACKAGES)

# Only ui/kit and ui/native have files that the tag ci adds.
lint: build-packages $(LINT) $(ACTIONLINT) ## Check all code, under each build tag and for each system
	$(ACTIONLINT)
	go vet -tags e2e ./...
	$(LINT) run --build-tags e2e
	CGO_ENABLED=0 $(LINT) run --build-tags ci ./ui/kit/... ./ui/native/...
	CGO_ENABLED=0 go vet -tags headless .
	go run -tags e2e ./internal/e2e/typecheck darwin/arm64 windows/amd64

e2e: e2e-needs ## Test against the real agents and a real X desktop (Linux)
	$(E2E_TEST) -parallel 3 $(TESTFLAGS) ./internal/e2e/... ./internal/vt/...

e2e-all: e2e-needs ## Do as e2e, but give the older Claude Code every test that the current one has (Linux)
	$(E2E_TEST) -parallel 3 $(TESTFLAGS) ./internal/e2e -every-version

desktops: rig ## Do the main job on GNOME, KWin and sway, with scale and two monitors; pictures go to .build/desktops (Linux)
	@.ci/packages wayland
	$(E2E_TEST) -parallel 1 $(TESTFLAGS) -run '^TestTheMainJobOnWayland$$' ./internal/e2e -every-desktop

bench: rig $(XTERM) $(XTERM_WEB) ## Measure the emulator, the packages and the whole app, beside xterm.js and Alacritty (Linux)
	@.ci/packages peer
	go run ./internal/vt/bench
	CGO_ENABLED=0 go test -tags ci -run '^$$' -bench . -benchtime 300ms ./...
	$(E2E_TEST) -timeout 0 -run '^$$' -bench . -benchtime 20x ./internal/e2e

soak: rig ## Try every fault on every file ten times, then run 50 sessions and another machine for SOAK (30m), with faults at random (Linux)
	CGO_ENABLED=$(TEST_CGO) go test -tags ci -count=1 -timeout 0 -run TestNoFault ./internal/cli -fault-passes 10
	$(E2E_TEST) -timeout 0 -v -parallel 3 -run '^TestSoak' ./internal/e2e -soak $(SOAK)

demo: desktop-packages build ## Film perch demo again, for the README's GIF and the manual's pictures (Linux)
	PERCH_E2E_BINARY=$(CURDIR)/$(PERCH) go run -tags e2e ./internal/e2e/record docs

sandbox: rig ## Open a shell in the end-to-end rig, or run ARGS there
	PERCH_E2E_BINARY=$(CURDIR)/$(PERCH) go run -tags e2e ./internal/e2e/sandbox $(ARGS)

clean: ## Remove what was built and downloaded
	rm -rf .build .tools

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' Makefile

e2e-needs: rig $(AGENTS) $(RELEASED) $(XTERM) $(GITHUB_SCHEMA)

rig: desktop-packages build headless $(CLAUDES) $(GH) $(SSHD)

build-packages:
	@.ci/packages build

desktop-packages:
	@.ci/packages desktop

$(RELEASED):
	mkdir -p $(@D)/source
	git archive $(RELEASED_COMMIT) | tar -x -C $(@D)/source
	cd $(@D)/source && CGO_ENABLED=0 go build -buildvcs=false -tags ci -ldflags '-s -w -X main.version=$(RELEASED_COMMIT)' -o ../perch .
	rm -r $(@D)/source

.tools/claude-%/node_modules/.bin/claude: | desktop-packages
	$(NPM_INSTALL) .tools/claude-$* @anthropic-ai/claude-code@$*

.tools/codex-%/node_modules/.bin/codex: | desktop-packages
	$(NPM_INSTALL) .tools/codex-$* @openai/codex@$*

.tools/opencode-%/node_modules/.bin/opencode: | desktop-packages
	$(NPM_INSTALL) .tools/opencode-$* opencode-ai@$*

$(XTERM): | desktop-packages
	$(NPM_INSTALL) .tools/xterm @xterm/headless@6.0.0 @xterm/addon-unicode11@0.9.0

$(GITHUB_SCHEMA): | desktop-packages
	$(NPM_INSTALL) .tools/github-schema @octokit/graphql-schema@15.26.1

$(XTERM_WEB): | desktop-packages
	$(NPM_INSTALL) .tools/xterm-web @xterm/xterm@6.0.0

# The tests need 2.40 or later, which knows several accounts; Debian 12's does not.
$(GH):
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix $(CURDIR)/.tools/gh --channel conda-forge gh=2.102.0; \
	elif gh auth token --help 2>/dev/null | grep -q -e --user; then \
		mkdir -p $(@D) && ln -s "$$(command -v gh)" $@; \
	else \
		echo 'Install gh 2.40 or later, or micromamba to fetch it.' >&2; exit 1; \
	fi

# Not the system's package, which would start a server that listens on every address.
$(SSHD):
	@command -v micromamba >/dev/null || { echo 'Install micromamba, to fetch the OpenSSH that the tests run.' >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/openssh --channel conda-forge openssh=10.5p1

.tools/actionlint/bin/actionlint:
	@command -v micromamba >/dev/null || { echo 'Install actionlint, or micromamba to fetch it.' >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/actionlint --channel conda-forge actionlint=1.7.12

.tools/lint/bin/golangci-lint:
	@command -v micromamba >/dev/null || { echo 'Install golangci-lint 2, or micromamba to fetch it.' >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/lint --channel conda-forge golangci-lint=2.12.2
