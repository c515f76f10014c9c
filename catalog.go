package ulak

import (
	"fmt"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// strictCatalog reads Config.Catalog.
func (c Config) strictCatalog() (bool, error) {
	switch strings.ToLower(strings.TrimSpace(c.Catalog)) {
	case "", "open":
		return false, nil
	case "strict":
		return true, nil
	}
	return false, fmt.Errorf("catalog must be open or strict, not %s", webhook.Quote(c.Catalog))
}
