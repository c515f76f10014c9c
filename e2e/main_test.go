// Package e2e tests the ulak binary from outside. It is a module of its own, so that programs which import Ulak do
// not inherit what these tests need.
package e2e

import (
	"os"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
