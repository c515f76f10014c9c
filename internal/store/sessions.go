package store

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
)

var sealedForSessions = []byte("console session")

// Session is a sign-in to the console. Like a portal link it is sealed into its token, so any node can open it.
type Session struct {
	Key       []byte    `json:"k"` // checked again on every use
	ExpiresAt time.Time `json:"e"`
}

// SealSession returns a session's token.
func (s *Store) SealSession(session Session) string { return sealToken(s, session, sealedForSessions) }

// OpenSession returns what a token says, even if it has expired, or false if it is forged.
func (s *Store) OpenSession(token string) (Session, bool) {
	return openToken[Session](s, token, sealedForSessions)
}

func sealToken[T any](s *Store, claims T, purpose []byte) string {
	keyID, sealed := s.keyring.Seal([]byte(toJSON(claims)), purpose)
	return keyID + "_" + base64.RawURLEncoding.EncodeToString(sealed)
}

func openToken[T any](s *Store, token string, purpose []byte) (claims T, genuine bool) {
	keyID, encoded, _ := strings.Cut(token, "_")
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(encoded)
	if err != nil {
		return claims, false
	}
	plain, err := s.keyring.Open(keyID, sealed, purpose)
	if err == nil {
		err = json.Unmarshal(plain, &claims)
	}
	return claims, err == nil
}
