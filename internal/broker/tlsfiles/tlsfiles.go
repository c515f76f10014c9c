// Package tlsfiles reads the TLS settings of the operator's own broker.
package tlsfiles

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"

	"github.com/ulak-webhooks/ulak/internal/keypair"
)

// Config reads the files of the settings PREFIX-ca, PREFIX-cert and PREFIX-key, which may be empty. The authorities of
// the first replace the system's. The certificate is read again when it changes.
func Config(prefix, caFile, certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile != "" {
		text, err := os.ReadFile(caFile)
		if err != nil {
			return nil, fmt.Errorf("%s-ca: %w", prefix, err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s-ca: the file holds no certificate in PEM", prefix)
		}
	}
	pair, err := keypair.Open(prefix, certFile, keyFile, log)
	if err != nil {
		return nil, err
	}
	if pair != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return pair.Current(), nil }
	}
	return config, nil
}
