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
        only-main-imports-the-top:
          files: ["$all", "!$test", "!${base-path}/main.go", "!**/internal/demo/**", "!**/internal/e2e/**"]
          deny:
            - pkg: perch/internal/demo
              desc: main hands the demo to the command line
        only-main-imports-ui:
          files: ["**/internal/**", "**/sessions/**", "**/hookserver/**", "**/persist/**"]
          deny:
            - pkg: perch/ui
              desc: main hands the windows to the app
        base:
          files: ["**/internal/base/**", "**/internal/vt/**", "**/persist/**", "**/hookserver/**"]
          list-mode: lax
          allow: [perch/internal/base, perch/internal/vt, perch/persist]
          deny:
            - pkg: perch/
              desc: a leaf imports only leaves
        tool:
          files: ["**/internal/tool/**"]
          list-mode: lax
          allow: [perch/internal/base, perch/internal/tool, perch/persist]
          deny:
            - pkg: perch/
              desc: a tool imports only tools and leaves
        feature:
          files: ["**/internal/feature/*/*.go", "!$test"]
          list-mode: lax
          allow: [perch/assets, perch/internal/base, perch/internal/tool, perch/persist]
          deny:
            - pkg: perch/
              desc: features meet sessions, and each other, in service
        only-claude-hears-hooks:
          files: ["$all", "!**/hookserver/**", "!**/sessions/agent/claude/**", "!**/internal/demo/claude/**"]
          deny:
            - pkg: perch/hookserver
              desc: only the claude agent, and the demo's stand-in for Claude Code, know its hooks
        agents-are-named-in-their-table:
          files: ["$all", "!$test", "!**/sessions/agent/*/**", "!**/internal/demo/claude/**"]
          list-mode: lax
          allow: [perch/sessions/agent/agents]
          deny:
            - pkg: perch/sessions/agent/
              desc: ask a session's agent what it can do
        part-of-a-feature:
          files: ["**/internal/feature/*/*/*.go", "!$test"]
          list-mode: lax
          allow: [perch/internal/base, perch/internal/tool, perch/internal/feature, perch/persist]
          deny:
            - pkg: perch/
              desc: features meet sessions in service
        sessions:
          files: ["**/sessions/**"]
          list-mode: lax
          allow: [perch/internal/base, perch/internal/vt]
          deny:
            - pkg: perch/internal
              desc: sessions never learns of features
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

run:
  allow-parallel-runners: true
