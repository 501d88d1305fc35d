# `make help` lists the targets. Tools that the tests need are installed under .tools.

UMBEL := dist/umbel
TOOLS := $(CURDIR)/.tools

.PHONY: help build

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## /{printf "  %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build the CLI as dist/umbel
	CGO_ENABLED=0 go build -trimpath -o $(UMBEL) ./cmd/umbel

-include web/web.mk cmd/umbel-spark/spark.mk bench/bench.mk
