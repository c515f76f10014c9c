// Package aws holds what the destination kinds for SQS, EventBridge and S3 share: addresses, keys and roles, guarded
// clients, batches, and the wording of failures.
package aws

import (
	"os"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
	"github.com/ulak-webhooks/ulak/internal/egress"
)

// Service is one of AWS's services.
type Service struct {
	// Title is its name in sentences, and in upper case the end of its AWS_ENDPOINT_URL_ variable.
	Title string
	// HostLabel starts its host names.
	HostLabel string
	// Actions are the IAM actions that sending needs.
	Actions []string
	// Missing says that the queue, bus or bucket does not exist, and what to do.
	Missing string
}

// Place is where an endpoint's requests go.
type Place struct {
	Region string
	// Origin is the scheme, host and port. Path follows it, and has no slash at its end.
	Origin, Path string
	// Address is the host and port to dial.
	Address string
	// AtAWS is set if the host is one of the service's own.
	AtAWS bool
}

// Plaintext says whether the requests go without TLS.
func (p Place) Plaintext() bool { return strings.HasPrefix(p.Origin, "http://") }

// Location describes a queue, bus or bucket at the place.
func (p Place) Location(name string) destination.Location {
	return destination.Location{Addresses: []string{p.Address}, Name: name, Plaintext: p.Plaintext()}
}

// A region becomes part of a host name. This form keeps out other labels under amazonaws.com, such as s3-us-west-1 and
// compute-1, beneath which AWS's customers have hosts.
const regionForm = `(?:[a-z]{2}|us-gov|eusc-[a-z]{2})-[a-z]{3,12}-[0-9]{1,2}`

var (
	awsRegion = lazy.Regexp(`^` + regionForm + `$`)
	// otherRegion is one of another maker's store, such as "auto". It is only signed.
	otherRegion = lazy.Regexp(`^[a-z0-9][a-z0-9_-]{0,62}$`)
	serviceHost = lazy.Regexp(`^([a-z0-9]+)(?:-fips)?(?:\.dualstack)?\.(` + regionForm + `)\.` +
		`(?:amazonaws\.com|amazonaws\.com\.cn|amazonaws\.eu|api\.aws)$`)
	oldSQSHost = lazy.Regexp(`^(?:(` + regionForm + `)\.)?queue\.amazonaws\.com$`)
)

// Invalid returns the error for a value in an endpoint's config.
func Invalid(name, problem string) error {
	return &destination.FieldError{Field: "config." + name, Problem: problem}
}

// Region returns the config's region in its normal spelling, unchecked.
func Region(config map[string]string) string {
	return strings.ToLower(strings.TrimSpace(config["region"]))
}

// Partition returns the second part of the ARNs in a region.
func Partition(region string) string {
	partition, _ := partitionOf(region)
	return partition
}

func partitionOf(region string) (partition, domain string) {
	switch {
	case strings.HasPrefix(region, "cn-"):
		return "aws-cn", "amazonaws.com.cn"
	case strings.HasPrefix(region, "eusc-"):
		return "aws-eusc", "amazonaws.eu"
	case strings.HasPrefix(region, "us-gov-"):
		return "aws-us-gov", "amazonaws.com"
	}
	return "aws", "amazonaws.com"
}

// IsRegion says whether the text has the form of one of AWS's regions.
func IsRegion(text string) bool { return awsRegion().MatchString(text) }

// URL returns the service's address in a region that IsRegion accepts.
func (s Service) URL(region string) string {
	_, domain := partitionOf(region)
	return "https://" + s.HostLabel + "." + region + "." + domain
}

// Endpoint reads the fields region and endpoint. Without the latter, the place is the service's own in that region.
func (s Service) Endpoint(config map[string]string) (Place, error) {
	region := Region(config)
	url := strings.TrimSpace(config["endpoint"])
	if url != "" {
		return s.At("endpoint", url, region)
	}
	if !IsRegion(region) {
		return Place{}, errRegion
	}
	return s.At("region", s.URL(region), region)
}

var errRegion = Invalid("region", notARegion)

// At reads the URL in a field. One without a scheme is taken as https.
func (s Service) At(field, url, region string) (Place, error) {
	if !strings.Contains(url, "://") {
		url = "https://" + url
	}
	if strings.ContainsAny(url, "@?#") {
		return Place{}, Invalid(field, notAPlainURL)
	}
	target, err := egress.ParseTarget(url)
	if err != nil {
		return Place{}, Invalid(field, "cannot be used: "+err.Error())
	}
	if !otherRegion().MatchString(region) {
		return Place{}, errRegion
	}
	hostRegion, atAWS := s.regionOf(target.Host)
	if hostRegion != "" && hostRegion != region {
		return Place{}, WrongRegion(field, hostRegion)
	}
	if atAWS && !IsRegion(region) {
		return Place{}, errRegion
	}
	origin := target.URL.Scheme + "://" + target.URL.Host
	path := strings.TrimRight(strings.TrimPrefix(target.Text, origin), "/")
	return Place{Region: region, Origin: origin, Path: path, Address: target.Address, AtAWS: atAWS}, nil
}

// WrongRegion returns the error for a region other than the one that a field names.
func WrongRegion(field, named string) error {
	return Invalid("region", "must be "+named+", the region in config."+field)
}

// regionOf says whether a host is the service's own, and which region it names, if any.
func (s Service) regionOf(host string) (region string, atAWS bool) {
	if parts := serviceHost().FindStringSubmatch(host); parts != nil && parts[1] == s.HostLabel {
		return parts[2], true
	}
	if parts := oldSQSHost().FindStringSubmatch(host); parts != nil && s.HostLabel == "sqs" {
		return parts[1], true
	}
	return "", host == "s3.amazonaws.com" && s.HostLabel == "s3"
}

// mayGetRole says whether a place may be sent a role's session. Its host sees the session's token, and could pass the
// signed request on, so it must be AWS itself or what the operator has put in AWS's place.
func (s Service) mayGetRole(place Place) bool {
	if place.AtAWS && !place.Plaintext() && strings.HasSuffix(place.Address, ":443") {
		return true
	}
	for _, suffix := range []string{"", "_STS", "_" + strings.ToUpper(s.Title)} {
		if egress.SameOrigin(place.Origin, os.Getenv("AWS_ENDPOINT_URL"+suffix)) {
			return true
		}
	}
	return false
}
