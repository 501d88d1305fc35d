# The Spark job. Its environments come from conda-forge, by micromamba, and use the system's Java.

SPARK_ENV := $(TOOLS)/spark
MINIO_ENV := $(TOOLS)/minio
PYTHON_LINT_ENV := $(TOOLS)/python-lint

.PHONY: spark test-spark lint-python

spark: $(SPARK_ENV)/bin/spark-submit ## Install Spark and pyarrow under .tools/spark

$(SPARK_ENV)/bin/spark-submit:
	$(CONDA_CREATE) $(SPARK_ENV) pyspark=4.1 pyarrow pytest

$(MINIO_ENV)/bin/minio:
	$(CONDA_CREATE) $(MINIO_ENV) minio-server

$(PYTHON_LINT_ENV)/bin/ruff:
	$(CONDA_CREATE) $(PYTHON_LINT_ENV) ruff mypy

test-spark: build ## Run the Spark job on a local cluster, and against S3 on loopback
	@if scripts/need "the Spark job" java:default-jre-headless micromamba:micromamba; then \
		$(MAKE) --no-print-directory spark $(MINIO_ENV)/bin/minio && \
		$(SPARK_ENV)/bin/python -m pytest -q -p no:cacheprovider cmd/umbel-spark; \
	fi

lint-python: ## Lint all Python, and check the types of its source
	@if scripts/need "Python linters" micromamba:micromamba; then \
		$(MAKE) --no-print-directory $(PYTHON_LINT_ENV)/bin/ruff && \
		$(PYTHON_LINT_ENV)/bin/ruff check . && \
		$(PYTHON_LINT_ENV)/bin/ruff format --check cmd bench && \
		$(PYTHON_LINT_ENV)/bin/mypy --config-file cmd/umbel-spark/pyproject.toml --exclude /tests/ cmd/umbel-spark bench/spark; \
	fi
