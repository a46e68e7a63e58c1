# The edge image, for amd64 and arm64. Build it from this folder.
ARG BASE=python:3.14-slim-bookworm
FROM ${BASE}

# Such as `video` or `video,openvino`.
ARG EXTRAS=""
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
COPY pyproject.toml requirements.lock /source/
COPY espalier_edge /source/espalier_edge
RUN python3 -m pip install --constraint /source/requirements.lock "/source${EXTRAS:+[$EXTRAS]}" && rm -r /source \
    && useradd --uid 10001 espalier && install --directory --owner espalier /state

USER 10001
ENV HOME=/state
ENTRYPOINT ["espalier-edge"]
CMD ["--help"]
