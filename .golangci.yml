version: "2"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/lorekeep/lorekeep]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # One comment describes a group of aliases, which exist only for gqlgen to bind to.
      - { path: graph/bind/, linters: [revive], text: "comment on exported type \\w+(Connection|Edge) should be" }
  settings:
    gocognit:
      min-complexity: 30
    lll:
      line-length: 140
      tab-width: 1
    nolintlint:
      require-explanation: true
      require-specific: true
    # The layers of docs/architecture.md. Tests may reach upward, to use the whole program.
    depguard:
      rules:
        model:
          files: ["${base-path}/model/**", "!$test"]
          list-mode: strict
          allow: [$gostd]
        lib:
          files: ["${base-path}/internal/lib/**", "!$test"]
          deny:
            - { pkg: github.com/lorekeep/lorekeep, desc: lib knows nothing of the product }
        rules:
          files: ["${base-path}/internal/rules/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/lorekeep/lorekeep/model
            - github.com/lorekeep/lorekeep/internal/lib
            - github.com/lorekeep/lorekeep/internal/rules
          deny:
            - { pkg: github.com/lorekeep/lorekeep, desc: "rules import only model, lib and other rules" }
            - { pkg: gorm.io, desc: rules know no database }
            - { pkg: database/sql, desc: rules know no database }
            - { pkg: net/http, desc: rules do no I/O }
        db:
          files: ["${base-path}/db/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/lorekeep/lorekeep/model
            - github.com/lorekeep/lorekeep/db
            - github.com/lorekeep/lorekeep/internal/lib
            - github.com/lorekeep/lorekeep/internal/rules
          deny:
            - { pkg: github.com/lorekeep/lorekeep, desc: "stores import only model, lib and the rules" }
        services:
          files: ["${base-path}/internal/service/**", "!$test"]
          deny:
            - { pkg: github.com/lorekeep/lorekeep/graph, desc: services know no GraphQL }
            - { pkg: github.com/lorekeep/lorekeep/resolvers, desc: services know no GraphQL }
            - { pkg: github.com/lorekeep/lorekeep/internal/edge, desc: services know no transport }
            - { pkg: gorm.io, desc: SQL belongs in db }
        graph:
          files: ["${base-path}/graph/**", "!$test"]
          deny:
            - { pkg: github.com/lorekeep/lorekeep/resolvers, desc: the schema is below its resolvers }
            - { pkg: github.com/lorekeep/lorekeep/internal/edge, desc: the schema is below the edges }
        resolvers:
          files: ["${base-path}/resolvers/**", "!$test"]
          deny:
            - { pkg: github.com/lorekeep/lorekeep/internal/edge, desc: resolvers are below the edges }
            - { pkg: github.com/lorekeep/lorekeep/db, desc: resolvers call services }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
