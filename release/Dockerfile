# The released image holds the released binary. Its context is dist/, and it needs no emulator.
FROM gcr.io/distroless/static-debian13:nonroot
ARG TARGETARCH
ADD quadlife-linux-${TARGETARCH}.tar.gz /usr/local/bin/
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/quadlife"]
