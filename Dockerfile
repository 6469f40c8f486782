FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/memoryreview \
    && /opt/memoryreview/bin/pip install --no-cache-dir --disable-pip-version-check . \
    && /opt/memoryreview/bin/pip uninstall --yes pip setuptools

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin memoryreview \
    && install -d -o memoryreview -g memoryreview /data
COPY --from=build /opt/memoryreview /opt/memoryreview
# A folder inside the volume, because the server makes its data folder private and may not own the mount itself.
ENV PATH=/opt/memoryreview/bin:$PATH MEMORYREVIEW_HOME=/data/memoryreview PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["memoryreview"]
CMD ["serve", "--host", "0.0.0.0"]
