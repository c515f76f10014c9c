package admin

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/ulak-webhooks/ulak/client"
)

// NewClient returns a client for a command. It repeats no call, so a server that is not running is reported at once.
// With a certificateFile, it accepts only the server that has the certificate in it.
func NewClient(server, key, certificateFile string) *client.Client {
	httpClient := &http.Client{Timeout: 5 * time.Minute} // outlasts a test send and a long poll
	if certificateFile != "" {
		httpClient.Transport = &http.Transport{TLSClientConfig: pinnedTo(certificateFile)}
	}
	return client.New(server, key, client.WithHTTPClient(httpClient), client.WithRetries(0))
}

// pinnedTo is for a server on this machine. That is reached by an address which its certificate seldom names, and no
// public authority need have signed it.
func pinnedTo(file string) *tls.Config {
	return &tls.Config{
		InsecureSkipVerify: true, // VerifyConnection is stricter
		VerifyConnection: func(state tls.ConnectionState) error {
			text, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
				if bytes.Equal(block.Bytes, state.PeerCertificates[0].Raw) {
					return nil
				}
			}
			return fmt.Errorf("the server's certificate is not the one in %s", file)
		},
	}
}
