package webhook

import (
	"regexp"

	"github.com/google/uuid"
)

var externalID = regexp.MustCompile(`^ulak-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// NewExternalID returns a random value for Tenant.ExternalID.
func NewExternalID() string { return "ulak-" + uuid.NewString() }

// CheckExternalID refuses what NewExternalID cannot have made, unless it is empty.
func CheckExternalID(id string) error {
	if id != "" && !externalID.MatchString(id) {
		return Invalid("invalid_value", "externalId",
			"externalId must be one that Ulak made, as an export has it; leave it out for a new one")
	}
	return nil
}
