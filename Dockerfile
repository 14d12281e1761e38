FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=development
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
      -ldflags "-s -w -X $(go list -m)/internal/edge/cli.releaseVersion=$VERSION" \
      -o /image/bin/lorekeep ./cmd/lorekeep \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
 && mkdir /empty

# The program is static and has its time zones built in. It needs only certificates, for webhooks and the catalog.
FROM scratch
COPY --from=build /image /
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
USER 65532:65532
ENV PATH=/bin LOREKEEP_LISTEN=:4400 LOREKEEP_DATA_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 4400
ENTRYPOINT ["lorekeep"]
CMD ["serve"]
