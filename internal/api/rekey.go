package api

import (
	"context"
	"net/http"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type rekeyForm struct {
	Key *string `json:"key,omitzero" doc:"On SQLite only: the new key, which must already be in the encryption-key of the next start. Without it, a generated key is replaced, and otherwise the first encryption-key is used."`
}

type rekeying struct {
	KeyID     string `json:"keyId"`
	Resealed  int    `json:"resealed" doc:"Endpoints whose secrets were sealed anew."`
	Generated bool   `json:"generated" doc:"The key was generated, and has replaced the old one in the data folder."`
}

func (s *server) addRekeyRoute() {
	add(s, operation{id: "rekey", method: http.MethodPost, path: root + "/rekey", tag: "Operations", summary: "Seal every secret with a new encryption key", bodyOptional: true},
		asOperator, func(ctx context.Context, operator service.Operator, _ *request, form *rekeyForm) (rekeying, error) {
			key := given(form.Key)
			if key.Given && key.Value == "" {
				return rekeying{}, webhook.Invalid("invalid_key", "key", "key is empty; give 32 bytes in base64, or leave it out")
			}
			result, err := operator.Rekey(ctx, key.Value)
			return rekeying(result), err
		})
}
