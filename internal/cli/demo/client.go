package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const tenantPath = "/api/v1/tenants/acme"

// Server is a running Ulak that may send to loopback.
type Server struct {
	URL          string
	AdminKey     string
	AdminKeyFile string // shown in place of the key
}

// call uses one of the tenant's routes, as any application would.
func call[Answer any](ctx context.Context, server Server, method, path, body string) (Answer, error) {
	return callRoot[Answer](ctx, server, method, tenantPath+path, body)
}

func callRoot[Answer any](ctx context.Context, server Server, method, path, body string) (answer Answer, err error) {
	request, err := http.NewRequestWithContext(ctx, method, server.URL+path, strings.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Authorization", "Bearer "+server.AdminKey)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer, err
	}
	if response.StatusCode/100 != 2 {
		return answer, fmt.Errorf("%s %s got %s: %s", method, path, response.Status, text)
	}
	err = json.Unmarshal(text, &answer)
	return answer, err
}
