# From the repository's root: docker build -f deploy/Dockerfile -t maitred .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/maitred ./cmd/maitred && mkdir /out/empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/maitred /usr/bin/maitred
# A new volume takes its owner from the image's directory.
COPY --from=build --chown=65532:65532 /out/empty /var/lib/maitred
COPY --from=build --chown=65532:65532 /out/empty /tmp
USER 65532:65532
EXPOSE 8400 8500
ENTRYPOINT ["/usr/bin/maitred"]
