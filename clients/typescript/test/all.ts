// `go test ./clients -run TypeScript`, in e2e, runs these against the packed and installed package, the binary and PostgreSQL.
import "./api.test.js";
import "./outbox.test.js";
import "./transport.test.js";
import "./verifier.test.js";
