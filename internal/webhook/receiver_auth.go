package webhook

// ClientTLS is what an endpoint's connections trust and present, each in PEM. Its JSON form is stored.
type ClientTLS struct {
	CA          string `json:"ca,omitempty"` // trusted beside the deployment's authorities
	Certificate string `json:"certificate,omitempty"`
	Key         string `json:"key,omitempty"`
}

// OAuth2 is how an endpoint gets bearer tokens, by the client credentials grant. Its JSON form is stored.
type OAuth2 struct {
	TokenURL     string     `json:"tokenUrl"`
	ClientID     string     `json:"clientId"`
	ClientSecret string     `json:"clientSecret"`
	Scope        string     `json:"scope,omitempty"`
	Audience     string     `json:"audience,omitempty"`
	Resource     string     `json:"resource,omitempty"`
	AuthMethod   AuthMethod `json:"authMethod,omitempty"`
}

// AuthMethod says where a token request carries the client's id and secret.
type AuthMethod string

// The methods, by their names in RFC 7591.
const (
	AuthBasic AuthMethod = "client_secret_basic"
	AuthPost  AuthMethod = "client_secret_post"
)
