package service

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
)

const sessionLife = 12 * time.Hour

// StartSession returns a token that stands for the operator's key for a while, and does not reveal it.
func (o Operator) StartSession(key string) string {
	return o.service.store.SealSession(store.Session{Key: []byte(key), ExpiresAt: time.Now().Add(sessionLife)})
}

// SessionKey returns the key that a session stands for, or "" if it has ended. The key may since have been revoked.
func (s *Service) SessionKey(token string) string {
	if session, genuine := s.store.OpenSession(token); genuine && time.Now().Before(session.ExpiresAt) {
		return string(session.Key)
	}
	return ""
}
