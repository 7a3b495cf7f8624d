# docker build -t reticent .
# docker run -v archive:/archive -v "$PWD/delivery:/delivery:ro" reticent ingest /archive /delivery
# docker run -v archive:/archive -p 127.0.0.1:8000:8000 reticent
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-deu tesseract-ocr-fra \
        tesseract-ocr-script-frak \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md /source/
COPY scripts/cpu_torch.py /source/scripts/
COPY reticent /source/reticent
RUN python /source/scripts/cpu_torch.py /source/wheels \
    && pip install --no-cache-dir --constraint /source/constraints.txt --find-links /source/wheels /source \
    && rm -rf /source /root/.cache

# The models are part of the image, so the container needs no network.
RUN RETICENT_MODELS=/tmp/build/models HF_HOME=/tmp/build/hub reticent bundle /models && rm -rf /tmp/build

RUN useradd --uid 10001 --create-home reticent && install -d -o reticent /archive /cache
USER 10001
ENV RETICENT_MODELS=/models RETICENT_CACHE=/cache
VOLUME ["/archive", "/cache"]
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["reticent"]
CMD ["serve", "/archive", "--host", "0.0.0.0"]
