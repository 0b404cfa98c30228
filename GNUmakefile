NAME     := terraform-provider-rowcount
VERSION  ?= $(shell scripts/version)
PLUGINS  ?= $(HOME)/.terraform.d/plugins
PLATFORM  = $(shell go env GOOS)_$(shell go env GOARCH)
BUILD     = CGO_ENABLED=0 go build -ldflags '-s -w -X main.version=$(VERSION)'
# Tests mostly wait for servers and the CLI, so more run at once than there are cores.
TEST      = go test -count=1 -timeout 25m -parallel 4

.PHONY: build install package demo test test-all bench fuzz lint docs

build:
	$(BUILD) -o bin/$(NAME)$(shell go env GOEXE) .

install:
	$(BUILD) -o '$(PLUGINS)/terraform.local/local/rowcount/$(VERSION)/$(PLATFORM)/$(NAME)_v$(VERSION)$(shell go env GOEXE)' .
	@echo 'Installed terraform.local/local/rowcount $(VERSION)'

package:
	goreleaser=$$(scripts/need goreleaser) && VERSION=$(VERSION) "$$goreleaser" release --snapshot --clean --skip=sign
	cp terraform-registry-manifest.json dist/$(NAME)_$(VERSION)_manifest.json

demo:
	@scripts/demo

test:
	$(TEST) ./...

# The other servers and CLIs, with the race detector. Only the newest Terraform has actions. The oldest servers get
# the whole suite below the CLI, and through it the tests in which an engine's version can matter.
OLDEST_CLI_TESTS := URLsFromOtherTools|MySQLGivesNoWrongCount|MySQLText|Estimates|AWaitSees|CtrlCEndsTheQuery|AsPeopleWrite|ValuesReachHCL
test-all:
	ROWCOUNT_TEST_SERVERS=postgres-oldest,mysql-oldest $(TEST) ./internal/integration
	ROWCOUNT_TEST_SERVERS=postgres-oldest,mysql-oldest $(TEST) -run '$(OLDEST_CLI_TESTS)' ./internal/acceptance
	ROWCOUNT_TEST_SERVERS=postgres-latest,mysql-latest,sqlite,pgbouncer,trino $(TEST) -race $$(go list ./... | grep -v acceptance)
	ROWCOUNT_TEST_SERVERS=postgres-latest,mysql-latest,sqlite,trino ROWCOUNT_TEST_CLI=tofu $(TEST) ./internal/acceptance
	ROWCOUNT_TEST_SERVERS=pgbouncer ROWCOUNT_TEST_CLI=terraform-latest $(TEST) -race ./internal/acceptance

bench:
	go test -timeout 2h -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x ./internal/bench

fuzz:
	go test -run '^$$' -fuzz . -fuzztime $(or $(FUZZTIME),3m) ./internal/sqltext

lint:
	go vet ./...
	lint=$$(scripts/need golangci-lint) && "$$lint" run ./...
	actionlint=$$(scripts/need actionlint) && "$$actionlint"
	terraform=$$(scripts/need terraform-latest) && CHECKPOINT_DISABLE=1 "$$terraform" fmt -check -diff -recursive examples

docs:
	terraform=$$(scripts/need terraform-latest) && docs=$$(scripts/need tfplugindocs) && \
		PATH=$$(dirname "$$terraform"):$$PATH CHECKPOINT_DISABLE=1 CGO_ENABLED=0 "$$docs" generate --provider-name rowcount
