# The training image, which also runs the fleet's controller. Build it from the checkout's root.
ARG BASE=python:3.14-slim-bookworm
FROM ${BASE}

# `cpu` or `cuda`. PyPI's torch is the CUDA build, and the CPU build has an index of its own.
ARG TORCH=cpu
ARG CPU_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
COPY components/requirements.lock /tmp/all.lock
RUN apt-get update && apt-get install --yes --no-install-recommends git && rm -r /var/lib/apt/lists/* \
    && case "$TORCH" in \
        cuda) python3 -m pip install --no-deps -r /tmp/all.lock ;; \
        cpu) grep -Ev '^(torch|torchvision|triton|nvidia-.*|cuda-.*)==' /tmp/all.lock > /tmp/rest.lock \
            && python3 -m pip install --no-deps -r /tmp/rest.lock \
            && python3 -m pip install --no-deps --index-url "$CPU_INDEX" $(grep -E '^(torch|torchvision)==' /tmp/all.lock) ;; \
        *) echo "TORCH must be cpu or cuda" && exit 1 ;; \
    esac

COPY pyproject.toml README.md /source/
COPY pipelines /source/pipelines
COPY components /source/components
COPY serving /source/serving
RUN python3 -m pip install --no-deps /source && rm -r /source \
    && useradd --uid 10001 --create-home espalier && install --directory --owner espalier /data

USER 10001
# A cluster may run it as any user, and /tmp is the one folder that all can write.
ENV HOME=/tmp
WORKDIR /tmp
CMD ["espalier", "--help"]
