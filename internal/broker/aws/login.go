package aws

import (
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
)

// login is a key or a role.
type login struct {
	keyID, secret string
	roleARN       string
	roleAccount   string
}

var (
	roleARN = lazy.Regexp(`^arn:aws[a-z-]*:iam::([0-9]{12}):role/[!-~]{1,576}$`)
	keyID   = lazy.Regexp(`^[!-+\-.0-~]{1,256}$`) // a slash or a comma would break the Authorization header
)

func invalidCredential(name, problem string) error {
	return &destination.FieldError{Field: "credentials." + name, Problem: problem}
}

func (s Service) readLogin(credentials map[string]string, place Place) (login, error) {
	given := login{
		keyID:   strings.TrimSpace(credentials["accessKeyId"]),
		secret:  strings.TrimSpace(credentials["secretAccessKey"]),
		roleARN: strings.TrimSpace(credentials["roleArn"]),
	}
	if given.roleARN == "" {
		return given, given.checkKey(place)
	}
	parts := roleARN().FindStringSubmatch(given.roleARN)
	switch {
	case given.keyID != "" || given.secret != "":
		return login{}, invalidCredential("roleArn", roleAndKey)
	case parts == nil:
		return login{}, invalidCredential("roleArn", notARole)
	case !s.mayGetRole(place):
		return login{}, invalidCredential("roleArn", roleOutsideAWS)
	}
	given.roleAccount = parts[1]
	return given, nil
}

func (l login) checkKey(place Place) error {
	switch {
	case l.keyID == "":
		return invalidCredential("accessKeyId", noKeyID)
	case l.secret == "":
		return invalidCredential("secretAccessKey", noSecret)
	case !keyID().MatchString(l.keyID):
		return invalidCredential("accessKeyId", notAKeyID)
	case place.AtAWS && strings.HasPrefix(l.keyID, "ASIA"):
		return invalidCredential("accessKeyId", temporaryKey)
	}
	return nil
}
