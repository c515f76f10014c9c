version: "2"

run:
  build-tags: [compat, soak]

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - makezero
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      check-type-assertions: true
    forbidigo:
      forbid:
        - pattern: ^fmt\.Print.*$
          msg: write to the command's own output, or to the log
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point only up the table in docs/architecture.md. A new package gets a short name in the first rule, and a
    # rule that lists what it may import of Ulak. A path takes in the packages below it, unless it ends in $.
    depguard:
      rules:
        commands: &only
          files: ["**/internal/cli/**", "**/cmd/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/ulak-webhooks/ulak, desc: imports point only up the package table}]
          allow:
            - &destination github.com/ulak-webhooks/ulak/destination$
            - &webhook github.com/ulak-webhooks/ulak/internal/webhook
            - &address github.com/ulak-webhooks/ulak/internal/address
            - &audit github.com/ulak-webhooks/ulak/internal/audit
            - &await github.com/ulak-webhooks/ulak/internal/await
            - &seal github.com/ulak-webhooks/ulak/internal/seal
            - &datadir github.com/ulak-webhooks/ulak/internal/datadir
            - &descriptors github.com/ulak-webhooks/ulak/internal/descriptors
            - &keypair github.com/ulak-webhooks/ulak/internal/keypair
            - &fold github.com/ulak-webhooks/ulak/internal/fold
            - &pgurl github.com/ulak-webhooks/ulak/internal/pgurl
            - &script github.com/ulak-webhooks/ulak/internal/script
            - &profile github.com/ulak-webhooks/ulak/internal/profile$
            - &sample github.com/ulak-webhooks/ulak/internal/profile/sample
            - &filter github.com/ulak-webhooks/ulak/internal/filter
            - &catalog github.com/ulak-webhooks/ulak/internal/catalog
            - &wire github.com/ulak-webhooks/ulak/internal/wire
            - &egress github.com/ulak-webhooks/ulak/internal/egress
            - &auth github.com/ulak-webhooks/ulak/internal/auth
            - &jsonhttp github.com/ulak-webhooks/ulak/internal/jsonhttp
            - &payload github.com/ulak-webhooks/ulak/internal/payload
            - &destinations github.com/ulak-webhooks/ulak/internal/destination/
            - &kinds github.com/ulak-webhooks/ulak/destination/
            - &broker github.com/ulak-webhooks/ulak/internal/broker/
            - &sources github.com/ulak-webhooks/ulak/source
            - &store github.com/ulak-webhooks/ulak/internal/store$
            - &store-parts github.com/ulak-webhooks/ulak/internal/store/
            - &dispatch github.com/ulak-webhooks/ulak/internal/dispatch
            - &mail github.com/ulak-webhooks/ulak/internal/mail
            - &trace github.com/ulak-webhooks/ulak/internal/trace
            - &service github.com/ulak-webhooks/ulak/internal/service
            - &source github.com/ulak-webhooks/ulak/internal/source
            - &client github.com/ulak-webhooks/ulak/client
            - &typegen github.com/ulak-webhooks/ulak/internal/typegen
            - &settings github.com/ulak-webhooks/ulak/internal/settings
            - &server github.com/ulak-webhooks/ulak/internal/server
            - &importer github.com/ulak-webhooks/ulak/internal/importer
            - &admin github.com/ulak-webhooks/ulak/internal/admin
            - &diagnose github.com/ulak-webhooks/ulak/internal/diagnose
            - &bench github.com/ulak-webhooks/ulak/internal/bench
            - &cli github.com/ulak-webhooks/ulak/internal/cli
            - &root github.com/ulak-webhooks/ulak$

        # Receivers and destinations of other programs import these, so libraries are listed too.
        destination:
          list-mode: strict
          files: ["**/destination/*.go", "**/destinationtest/**", "!$test"]
          allow: [$gostd, *destination]
        webhook:
          list-mode: strict
          files: ["**/internal/webhook/**", "!$test"]
          allow: [$gostd, *destination, github.com/google/uuid, golang.org/x/text/unicode/norm]
        profile:
          list-mode: strict
          files: ["**/internal/profile/**", "!$test"]
          allow: [$gostd, *webhook, *profile, github.com/pelletier/go-toml/v2]
        client: {list-mode: strict, files: ["**/client/*.go", "!$test"], allow: [$gostd]}
        receiver: {list-mode: strict, files: ["**/receiver/*.go", "!$test"], allow: [$gostd, *webhook, *profile]}

        helpers: {<<: *only, files: ["**/internal/{await,seal,datadir,descriptors,keypair,fold,pgurl,script}/**", "!$test"], allow: []}
        rules: {<<: *only, files: ["**/internal/{address,audit,filter,wire,auth,jsonhttp,trace}/**", "!$test"], allow: [*destination, *webhook]}
        catalog: {<<: *only, files: ["**/internal/catalog/**", "!$test"], allow: [*webhook, *profile]}
        egress: {<<: *only, files: ["**/internal/egress/**", "!$test"], allow: [*destination, *webhook]}
        payload: {<<: *only, files: ["**/internal/payload/**", "!$test"], allow: [*destination, *webhook, *profile, *script, *egress]}
        destinations:
          <<: *only
          files: ["**/internal/destination/**", "!$test"]
          allow: [*destination, *webhook, *profile, *egress, *payload, *destinations]
        brokers:
          <<: *only
          files: ["**/{destination,source}/{sqs,eventbridge,s3,kafka,rabbitmq}/**", "**/internal/broker/**", "!$test"]
          allow: [*destination, *webhook, *await, *keypair, *egress, *destinations, *broker, *sources]
        store:
          <<: *only
          files: ["**/internal/store/**", "!$test"]
          allow: [*destination, *webhook, *await, *seal, *fold, *pgurl, *audit, *filter, *store, *store-parts]
        dispatch:
          <<: *only
          files: ["**/internal/dispatch/**", "!$test"]
          allow: [*destination, *webhook, *await, *profile, *payload, *destinations, *store, *dispatch]
        background: {<<: *only, files: ["**/internal/{maintenance,metrics,mail}/**", "!$test"], allow: [*destination, *webhook, *await, *store]}
        service:
          <<: *only
          files: ["**/internal/service/**", "!$test"]
          allow: [*destination, *webhook, *await, *profile, *sample, *filter, *catalog, *wire, *egress, *auth, *payload, *destinations,
            *address, *audit, *store, *trace, *script, github.com/ulak-webhooks/ulak/internal/store/history,
            github.com/ulak-webhooks/ulak/internal/store/query]
        ways-in:
          <<: *only
          files: ["**/internal/{api,svix,portal,source}/**", "!$test"]
          allow: [*destination, *webhook, *await, *fold, *pgurl, *audit, *catalog, *wire, *auth, *jsonhttp, *service, *source, *sources]
        generators: {<<: *only, files: ["**/internal/{typegen,clientgen}/**", "!$test"], allow: [*webhook, *profile, *catalog, *typegen]}
        importer: {<<: *only, files: ["**/internal/importer/**", "!$test"], allow: [*webhook, *address, *await, *catalog, *wire, *client, *importer]}
        diagnose: {<<: *only, files: ["**/internal/diagnose/**", "!$test"], allow: [*webhook, *profile]}
        settings: {<<: *only, files: ["**/internal/settings/**", "!$test"], allow: [*destination, *webhook, *mail, *kinds, *sources, *root]}
        server: {<<: *only, files: ["**/internal/server/**", "!$test"], allow: [*webhook, *datadir, *descriptors, *keypair, *root, *settings]}
        admin:
          <<: *only
          files: ["**/internal/admin/**", "!$test"]
          allow: [*destination, *webhook, *seal, *datadir, *keypair, *profile, *audit, *wire, *auth, *store, *store-parts, *mail, *client,
            *source, *sources, *root, *settings]
        bench:
          <<: *only
          files: ["**/internal/bench/**", "!$test"]
          allow: [*webhook, *await, *seal, *pgurl, *profile, *wire, *auth, *store-parts]
        examples:
          files: ["**/examples/**"]
          list-mode: lax
          deny: [{pkg: github.com/ulak-webhooks/ulak/internal, desc: an example uses only what other programs can}]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: example.*_test\.go
        linters: [forbidigo, gocritic]
      # Tests of untidy input have such keys on purpose.
      - path: _test\.go
        text: "mapKey: suspicious whitespace"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
