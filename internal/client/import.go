package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"
)

// Import is one batch of records.
type Import struct {
	Records    []jsontext.Value `json:"records"`
	DryRun     bool             `json:"dryRun"`
	Update     bool             `json:"update"`
	NewSecrets bool             `json:"newSecrets"`
	Count      []string         `json:"count"` // the tenants whose Usage is wanted
}

// ImportReport has a result for each record, in order.
type ImportReport struct {
	Results []struct{ Outcome, Detail string }
	Usage   []Usage
}

// Usage is a tenant's endpoints and its limit.
type Usage struct {
	TenantID  string `json:"tenantId"`
	Endpoints int    `json:"endpoints"`
	Limit     int    `json:"limit"`
}

// Import stores a batch's good records.
func (c *Client) Import(ctx context.Context, batch Import) (ImportReport, error) {
	return Call[ImportReport](ctx, c, http.MethodPost, Path("import"), batch)
}

// Export yields the tenant and its endpoints or, if its id is empty, the catalog and every tenant and endpoint.
func (t Tenant) Export(ctx context.Context, withSecrets bool) iter.Seq2[jsontext.Value, error] {
	return func(yield func(jsontext.Value, error) bool) {
		collections, filter := []string{"event-types", "tenants", "endpoints"}, url.Values{}
		if t.ID != "" {
			collections = collections[1:]
			filter.Set("tenantId", t.ID)
		}
		for _, collection := range collections {
			if collection == "endpoints" && withSecrets {
				filter.Set("secrets", "true")
			}
			for record, err := range List[jsontext.Value](ctx, t.Client, Path("export", collection), filter, 0) {
				if !yield(record, err) || err != nil {
					return
				}
			}
		}
	}
}
