# Build from the repository's root: docker build -f docker/Dockerfile -t graphrec .
FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv && python -m venv /opt/graphrec
WORKDIR /source
# The libraries first, so that a change to the code does not fetch them again.
COPY pyproject.toml .
RUN uv pip install --no-cache --compile-bytecode --python /opt/graphrec --requirement pyproject.toml
COPY . .
RUN uv pip install --no-cache --compile-bytecode --python /opt/graphrec --no-deps .

FROM python:3.11-slim
# New volumes take their owner and mode from these folders.
RUN useradd --uid 10001 --create-home graphrec \
    && install -d -o graphrec -g graphrec -m 700 /workspace /cache /backups
COPY --from=build /opt/graphrec /opt/graphrec
ENV PATH=/opt/graphrec/bin:$PATH \
    GRAPHREC_WORKSPACE=/workspace \
    GRAPHREC_CACHE=/cache/graphrec \
    HF_HOME=/cache/huggingface \
    GRAPHREC_SERVE_HOST=0.0.0.0 \
    GRAPHREC_SERVE_PORT=8000
USER 10001
WORKDIR /home/graphrec
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['GRAPHREC_SERVE_PORT'])); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["graphrec"]
CMD ["serve"]
