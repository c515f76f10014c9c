version: 2
project_name: ulak

builds:
  - main: ./cmd/ulak
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/ulak-webhooks/ulak/internal/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files: [LICENSE, README.md, docs/*, monitoring/*]
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb]
    description: Sends an application's events to its customers as signed webhooks
    maintainer: The Ulak project
    license: MIT
    section: net
    recommends: [ca-certificates]
    contents:
      - src: packaging/ulak.service
        dst: /usr/lib/systemd/system/ulak.service
      - src: packaging/ulak.toml
        dst: /etc/ulak/ulak.toml
        type: config|noreplace
        file_info: {mode: 0640}
      - src: LICENSE
        dst: /usr/share/doc/ulak/copyright
    scripts:
      postinstall: packaging/postinst
      preremove: packaging/prerm
