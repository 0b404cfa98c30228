version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        terraform:
          files: ["!**/internal/provider/*", "!**/internal/tfmodel/*", "!**/internal/acceptance/*"]
          deny:
            - { pkg: github.com/hashicorp, desc: only provider and tfmodel know of Terraform }
        gate:
          files: ["**/internal/gate/*"]
          deny:
            - { pkg: terraform-provider-rowcount, desc: gate imports no other package of the provider }
        drivers:
          files: ["!**/internal/engine/*/*", "!**/internal/testdb/*"]
          deny:
            - { pkg: github.com/jackc/pgx, desc: only an engine's package imports its driver }
            - { pkg: github.com/go-sql-driver, desc: only an engine's package imports its driver }
            - { pkg: github.com/ncruces, desc: only an engine's package imports its driver }
            - { pkg: github.com/trinodb, desc: only an engine's package imports its driver }
  exclusions:
    presets: [std-error-handling]

issues:
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [terraform-provider-rowcount]
