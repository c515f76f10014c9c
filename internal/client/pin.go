package client

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
)

// Pin makes the client accept only the server that has the certificate in the PEM file. A server on this machine is
// reached by an address that its certificate seldom names, and no public authority need have signed it.
func (c *Client) Pin(file string) {
	c.http.Transport = &http.Transport{TLSClientConfig: &tls.Config{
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
	}}
}
