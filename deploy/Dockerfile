# From the project's root: docker build -f deploy/Dockerfile -t IMAGE .
FROM rayproject/ray:2.61.0-py311-gpu
COPY requirements.txt /tmp/aligner/
RUN pip install --no-cache-dir -r /tmp/aligner/requirements.txt
COPY --chown=ray pyproject.toml README.md LICENSE /tmp/aligner/source/
COPY --chown=ray aligner /tmp/aligner/source/aligner
RUN pip install --no-cache-dir --no-deps /tmp/aligner/source
