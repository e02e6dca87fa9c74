# The dedicated server. From the repository's root: docker build -f deploy/Dockerfile -t swoop-server .

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package swoop-server

FROM debian:bookworm-slim
# The default tuning and the built-in arenas are inside the binary.
COPY --from=build /src/target/release/swoop-server /usr/local/bin/
# A number, so that Kubernetes can check `runAsNonRoot`.
USER 10001:10001
ENV SWOOP_BIND=0.0.0.0:5888
EXPOSE 5888/tcp 5888/udp
ENTRYPOINT ["swoop-server"]
