// Package webhook holds Ulak's nouns (tenant, endpoint, event, delivery, attempt), its errors and the rules that need
// no I/O: matching, blocked types, retries and endpoint health.
package webhook
