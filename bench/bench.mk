# Benchmarks. ROWS=PATTERN runs only the rows whose names match; BENCHFLAGS=-list prints the names.

BENCH := $(TOOLS)/bench/bench
BOOST := $(TOOLS)/boost/include/boost/bloom.hpp

.PHONY: bench bench-tool

$(BOOST):
	micromamba create -q -y -p $(TOOLS)/boost --override-channels -c conda-forge libboost-headers=1.91 xxhash

bench-tool: $(BOOST)
	go -C bench build -tags boost -o $(BENCH) .

bench: bench-tool ## Time Umbel beside its peers, and rewrite docs/performance.md
	$(BENCH) -rows '$(ROWS)' $(BENCHFLAGS) peers
