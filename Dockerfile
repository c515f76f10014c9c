FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /out/ulak ./cmd/ulak \
	&& mkdir -p /out/state/data && chmod 700 /out/state/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ulak /usr/bin/ulak
COPY --from=build --chown=65532:65532 /out/state/ /
COPY --from=build --chown=65532:65532 /out/state/data /tmp
USER 65532:65532
ENV ULAK_LISTEN=:8470 ULAK_DATA=/data
VOLUME /data
EXPOSE 8470
ENTRYPOINT ["/usr/bin/ulak"]
CMD ["serve"]
