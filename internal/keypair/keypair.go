// Package keypair follows a certificate and its key in files that are renewed while Ulak runs.
package keypair

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// Files is a certificate chain and its key, in PEM. It is safe for concurrent use.
type Files struct {
	certFile, keyFile string
	log               *slog.Logger

	mu              sync.Mutex
	certPEM, keyPEM []byte // as last read, usable or not
	current         *tls.Certificate
}

// Open reads the files of the settings PREFIX-cert and PREFIX-key. It returns nil if neither is set.
func Open(prefix, certFile, keyFile string, log *slog.Logger) (*Files, error) {
	switch {
	case certFile == "" && keyFile == "":
		return nil, nil
	case keyFile == "":
		return nil, fmt.Errorf("%s-cert: it needs %[1]s-key too, which may name the same file", prefix)
	case certFile == "":
		return nil, fmt.Errorf("%s-key: it needs %[1]s-cert too, which may name the same file", prefix)
	}
	f := &Files{certFile: certFile, keyFile: keyFile, log: log}
	var err error
	f.certPEM, err = os.ReadFile(certFile)
	if err != nil {
		return nil, fmt.Errorf("%s-cert: %w", prefix, err)
	}
	f.keyPEM, err = os.ReadFile(keyFile)
	if err != nil {
		return nil, fmt.Errorf("%s-key: %w", prefix, err)
	}
	pair, err := tls.X509KeyPair(f.certPEM, f.keyPEM)
	if err != nil {
		return nil, fmt.Errorf("%s-cert: it and %[1]s-key must be a certificate and its unencrypted key, in PEM (%w)", prefix, err)
	}
	f.current = &pair
	return f, nil
}

// Current returns what the files hold now or, while they are half renewed, the last pair that fitted together.
// Reading them costs far less than the handshake that asks.
func (f *Files) Current() *tls.Certificate {
	f.mu.Lock()
	defer f.mu.Unlock()
	certPEM, certErr := os.ReadFile(f.certFile)
	keyPEM, keyErr := os.ReadFile(f.keyFile)
	if bytes.Equal(certPEM, f.certPEM) && bytes.Equal(keyPEM, f.keyPEM) {
		return f.current
	}
	f.certPEM, f.keyPEM = certPEM, keyPEM
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err = cmp.Or(certErr, keyErr, err); err != nil {
		f.log.Warn("a changed certificate cannot be used yet, so the previous one stays", "file", f.certFile, "error", err)
		return f.current
	}
	f.log.Info("using a renewed certificate", "file", f.certFile, "expiresAt", pair.Leaf.NotAfter)
	f.current = &pair
	return f.current
}
