MODULE := headless/internal/module/built
EDITOR_SCRIPT := $(MODULE)/editor.js
GOFLAGS_BUILD := -trimpath -ldflags='-s -w'
BUILD_WASM := GOOS=js GOARCH=wasm go build $(GOFLAGS_BUILD) $$(grep -v '^\#' wasm/build-flags.txt)
LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)

PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

.PHONY: build module site dist run bench test test-windows lint lint-js linter browser clean

build: module ## bin/wgslbench, with the WebAssembly modules and the editor inside
	@$(MAKE) --no-print-directory --silent $(EDITOR_SCRIPT) || echo 'Building without the editor: the page will have a plain text area.'
	go build $(GOFLAGS_BUILD) -tags embedwasm -o bin/wgslbench ./headless/cmd/wgslbench

module:
	$(BUILD_WASM) -o $(MODULE)/wgslbench.wasm ./wasm
	$(BUILD_WASM) -o $(MODULE)/engine.wasm ./wasm/engine
	install -m 644 "$$(go env GOROOT)/lib/wasm/wasm_exec.js" $(MODULE)/

$(EDITOR_SCRIPT): package-lock.json $(wildcard web/editor/* headless/internal/editor/*.go)
	@mkdir -p $(MODULE)
	go run -trimpath ./headless/cmd/mksite editor $@

run: browser build ## check and time the built-in cases; ARGS adds flags
	bin/wgslbench run $(ARGS)

bench: browser build ## the same, beside ONNX Runtime Web
	bin/wgslbench run --peer ort $(ARGS)

test: ## every test, those in real browsers too
	@scripts/install-browser chrome firefox chromedriver
	go test -timeout 60m ./...

test-windows: ## the browser drivers' Windows build, under Wine
	@scripts/install-browser wine
	scripts/test-windows

site: module $(EDITOR_SCRIPT) ## dist/site, the static page
	rm -rf dist/site
	go run -trimpath ./headless/cmd/mksite site dist/site web/site $(MODULE)

dist: site $(PLATFORMS:%=dist-%) ## the site, and a self-contained binary for each of PLATFORMS
	cp LICENSE NOTICE dist/

dist-%: module $(EDITOR_SCRIPT)
	CGO_ENABLED=0 GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go build $(GOFLAGS_BUILD) -tags embedwasm \
		-o dist/wgslbench-$*$(if $(findstring windows,$*),.exe) ./headless/cmd/wgslbench

lint-js: node_modules/.package-lock.json ## ESLint and TypeScript's checker, on the JavaScript
	node_modules/.bin/eslint .
	node_modules/.bin/tsc --checkJs --project .
	node_modules/.bin/tsc --checkJs --project headless/internal/export
	node_modules/.bin/tsc --checkJs --project headless/internal/record

node_modules/.package-lock.json: package-lock.json
	@command -v npm >/dev/null || scripts/install-browser npm
	npm ci --no-audit --no-fund

lint: lint-js $(LINT) ## that, and formatting, go vet and staticcheck, for the native and the WebAssembly build
	@test -z "$$(gofmt -l . | grep -v ^node_modules/ | tee /dev/stderr)" || { echo 'gofmt would change these files'; exit 1; }
	$(LINT) run ./...
	GOOS=js GOARCH=wasm $(LINT) run ./wasm/...

linter: $(LINT)

$(LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

browser:
	@scripts/install-browser chrome

clean:
	rm -rf bin dist node_modules $(MODULE)
