package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
)

const (
	jwksTimeout      = 10 * time.Second
	maxJWKSBytes     = 1 << 20
	maxJWKSRedirects = 5
)

// jwksFetcher downloads a JWKS. The operator chose its URL, so the rules for endpoints do not apply.
type jwksFetcher struct {
	url    string
	client *http.Client
}

func newJWKSFetcher(url string) jwksFetcher {
	return jwksFetcher{url: url, client: &http.Client{Timeout: jwksTimeout, CheckRedirect: checkJWKSRedirect}}
}

func checkJWKSRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxJWKSRedirects {
		return errors.New("too many redirects")
	}
	if earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("a redirect leaves https")
	}
	return nil
}

func (f jwksFetcher) fetch(ctx context.Context) (keyfunc.Keyfunc, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.url, nil)
	if err != nil {
		return nil, err
	}
	request.Close = true // the next fetch is minutes away
	response, err := f.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d", response.StatusCode)
	}
	return parseJWKS(ctx, io.LimitReader(response.Body, maxJWKSBytes))
}

// parseJWKS skips the keys that cannot verify a signature, so that one odd key does not lock everyone out.
func parseJWKS(ctx context.Context, document io.Reader) (keyfunc.Keyfunc, error) {
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := json.NewDecoder(document).Decode(&set); err != nil {
		return nil, fmt.Errorf("the answer is not a JWKS of at most 1 MiB: %w", err)
	}
	if set.Keys == nil {
		return nil, errors.New(`the answer has no "keys"; of an OpenID configuration, use the jwks_uri`)
	}
	var usable []jwkset.JWK
	for _, raw := range set.Keys {
		key, err := jwkset.NewJWKFromRawJSON(raw, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
		if err == nil && key.Marshal().KTY != jwkset.KtyOct && key.Marshal().USE != jwkset.UseEnc {
			usable = append(usable, key)
		}
	}
	storage := jwkset.NewMemoryStorage()
	if err := storage.KeyReplaceAll(ctx, usable); err != nil {
		return nil, err
	}
	return keyfunc.New(keyfunc.Options{Storage: storage})
}
