# This stage has the C compiler for the kernels, which the image itself can then do without.
FROM python:3.11 AS build
COPY . /source
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel /source

FROM python:3.11-slim

# Such as "parquet,s3,ja,neural".
ARG EXTRAS=parquet,s3
COPY --from=build /wheel /source/constraints.txt /source/
RUN pip install --no-cache-dir -c /source/constraints.txt "$(echo /source/*.whl)[${EXTRAS}]" \
    && rm -r /source \
    && useradd --create-home --uid 1000 deadheat \
    && install -d -o deadheat -m 700 /data

USER deadheat
WORKDIR /home/deadheat
ENV DEADHEAT_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["deadheat", "serve", "--host", "0.0.0.0", "--port", "8000"]
