version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    misspell:
      ignore-rules: [cancelled]
    depguard:
      rules:
        fyne-stays-in-ui:
          files: ["$all", "!**/ui/**"]
          deny:
            - pkg: fyne.io
              desc: only ui imports Fyne
        glfw-stays-in-native:
          files: ["$all", "!**/ui/native/**"]
          deny:
            - pkg: github.com/go-gl
              desc: only ui/native reaches under Fyne
        present-is-plain-go:
          files: ["**/ui/present/**"]
          deny:
            - pkg: fyne.io
              desc: present is plain Go
        nothing-imports-the-top:
          files: ["**/internal/**", "**/sessions/**", "**/hookserver/**", "**/persist/**"]
          deny:
            - pkg: perch/ui
              desc: only main wires in the windows
        leaves:
          files: ["**/persist/**", "**/hookserver/**", "**/internal/vt/**", "**/internal/latest/**"]
          deny:
            - pkg: perch/sessions
              desc: imports point down
            - pkg: perch/internal/actions
              desc: imports point down
            - pkg: perch/internal/settings
              desc: imports point down
        sessions-know-no-features:
          files: ["**/sessions/**"]
          list-mode: lax
          allow: [perch/internal/vt, perch/internal/latest, perch/internal/plain, perch/internal/peer, perch/internal/environ]
          deny:
            - pkg: perch/internal
              desc: sessions never learns of features
        features-stand-alone:
          files: ["**/internal/notify/**", "**/internal/pulls/**", "**/internal/placement/**", "**/internal/browser/**", "**/internal/settings/**", "**/internal/git/**", "**/internal/github/**", "**/internal/workspace/**", "**/internal/worktree/**", "**/internal/transcript/**", "**/internal/update/**", "**/internal/prompts/**", "**/internal/schedule/**", "**/internal/board/**", "**/internal/forge/**", "**/internal/diff/**"]
          deny:
            - pkg: perch/sessions
              desc: a feature declares what it needs, and meets sessions in actions or app
            - pkg: perch/internal/actions
              desc: imports point down
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

run:
  allow-parallel-runners: true
