package servers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"testing"
	"time"
)

// RabbitMQCertificates is an authority, and a client certificate that it has signed. The files are in PEM.
type RabbitMQCertificates struct {
	Roots                     *x509.CertPool
	CAFile, CertFile, KeyFile string

	serverCertFile, serverKeyFile string
}

// Erlang takes no self-signed certificate from a peer, so there is an authority.
func newRabbitMQCertificates(tb testing.TB, dir string) RabbitMQCertificates {
	tb.Helper()
	var authority *x509.Certificate
	var authorityKey *ecdsa.PrivateKey
	issue := func(name string, template *x509.Certificate) (certFile, keyFile string) {
		key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // crypto/rand never fails
		template.Subject = pkix.Name{CommonName: name}
		template.NotBefore = time.Now().Add(-time.Hour)
		template.NotAfter = time.Now().AddDate(0, 0, 7)
		if authority == nil {
			authority, authorityKey = template, key
		}
		signed, signErr := x509.CreateCertificate(rand.Reader, template, authority, key.Public(), authorityKey)
		parsed, parseErr := x509.ParseCertificate(signed)
		encodedKey, keyErr := x509.MarshalPKCS8PrivateKey(key)
		if err := errors.Join(signErr, parseErr, keyErr); err != nil {
			tb.Fatal(err)
		}
		if template == authority {
			authority = parsed
		}
		return writeFile(tb, dir, name+".crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))),
			writeFile(tb, dir, name+".key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey})))
	}
	c := RabbitMQCertificates{Roots: x509.NewCertPool()}
	c.CAFile, _ = issue("authority", &x509.Certificate{IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign})
	c.serverCertFile, c.serverKeyFile = issue("server",
		&x509.Certificate{DNSNames: []string{"rabbit.example"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}})
	c.CertFile, c.KeyFile = issue(RabbitMQAdmin, &x509.Certificate{})
	c.Roots.AddCert(authority)
	return c
}
