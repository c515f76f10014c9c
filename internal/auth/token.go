package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
)

const (
	tokenPrefix = "ulak_"
	tokenBytes  = 32
)

// NewToken returns a random token, for an API key or a generated admin key.
func NewToken() string {
	secret := make([]byte, tokenBytes)
	rand.Read(secret)
	return tokenPrefix + base64.RawURLEncoding.EncodeToString(secret)
}

// Hash returns what is stored in a token's place. A fast hash will do, since 256 random bits cannot be guessed.
func Hash(token string) []byte {
	digest := sha256.Sum256([]byte(token))
	return digest[:]
}
