# The WebAssembly module, the JavaScript package and the playground.

.PHONY: web serve

web: ## Build the playground and the JavaScript module as dist/web
	go -C web run ./build ../dist/web

serve: web ## Serve the playground on loopback, and print its address
	@go -C web run ./serve ../dist/web
