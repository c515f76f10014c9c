// Command ulak is an outbound webhook service. Run `ulak help` for its commands.
package main

import (
	"os"

	"github.com/ulak-webhooks/ulak/internal/cli"
)

func main() { os.Exit(cli.Main()) }
