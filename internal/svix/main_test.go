package svix_test

import (
	"os"
	"slices"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }

const root = "/svix/api/v1"

// newApp creates the client's tenant, and returns its path.
func newApp(c apitest.Client) string {
	c.Post(root+"/app", `{"name":"Acme","uid":"`+c.Tenant+`"}`).Want(201, `{"id":"`+c.Tenant+`"}`)
	return root + "/app/" + c.Tenant
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func invalid(r *apitest.Response, place, name string) {
	r.Want(422, `{"detail":[{"loc":["`+place+`","`+name+`"]}]}`)
}
