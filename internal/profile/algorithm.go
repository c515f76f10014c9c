package profile

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // HMAC-SHA-1 is unbroken, and existing receivers expect it
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"slices"
)

// algorithm is an HMAC or, if it has no hash, ed25519.
type algorithm struct {
	name    string // of the hash, or ed25519
	newHash func() hash.Hash
}

var algorithms = map[string]algorithm{
	"hmac-sha1":   {"sha1", sha1.New},
	"hmac-sha256": {"sha256", sha256.New},
	"hmac-sha512": {"sha512", sha512.New},
	"ed25519":     {name: "ed25519"},
}

// signedContent is what a signature covers, in pieces so that an HMAC need not copy the body.
type signedContent struct {
	before, body, after []byte
}

func (c signedContent) joined() []byte { return slices.Concat(c.before, c.body, c.after) }

func (a algorithm) isEd25519() bool { return a.newHash == nil }

func (a algorithm) sign(key []byte, content signedContent) []byte {
	if a.isEd25519() {
		return ed25519.Sign(key, content.joined())
	}
	mac := hmac.New(a.newHash, key)
	mac.Write(content.before)
	mac.Write(content.body)
	mac.Write(content.after)
	return mac.Sum(nil)
}

// acceptsAny reports, without leaking the right signature through timing, whether one of signatures is right.
// For ed25519, key is the public key.
func (a algorithm) acceptsAny(key []byte, content signedContent, signatures [][]byte) bool {
	if a.isEd25519() {
		message := content.joined()
		return slices.ContainsFunc(signatures, func(given []byte) bool { return ed25519.Verify(key, message, given) })
	}
	expected := a.sign(key, content)
	return slices.ContainsFunc(signatures, func(given []byte) bool { return hmac.Equal(expected, given) })
}
