# Build from the repository's root: docker build -f deploy/Dockerfile -t murph .
FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/murph && /opt/murph/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src

FROM python:3.11-slim
# For backups of PostgreSQL, which an upgrade also makes.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/murph /opt/murph
RUN useradd --create-home --uid 1000 murph && install -d -o murph -m 700 /data /home/murph/.cache
USER murph
ENV PATH=/opt/murph/bin:$PATH MURPH_HOME=/data
VOLUME ["/data", "/home/murph/.cache"]
EXPOSE 8000
ENTRYPOINT ["murph"]
CMD ["up", "--host", "0.0.0.0"]
