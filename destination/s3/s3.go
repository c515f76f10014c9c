// Package s3 is the destination kind that delivers to buckets of Amazon S3, and of stores with its interface.
//
// Each webhook is one object, whose metadata holds the webhook's headers. A repeat of a delivery writes the same key.
package s3

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/aws"
	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
)

var service = aws.Service{
	Title:     "S3",
	HostLabel: "s3",
	Actions:   []string{"s3:PutObject"},
	Missing:   "no such bucket; check the endpoint's bucket, or create it",
}

// What can be wrong with a field.
const (
	bucketInHost      = "starts with the bucket's name; remove that part, or leave it empty for AWS"
	notABucket        = "must be a bucket's name: 3 to 63 lower-case letters, digits, dots and hyphens"
	notGeneralPurpose = "must be a general purpose bucket, not a directory bucket or one on Outposts"
	twoFolders        = "names another folder than config.prefix; give the bucket's name alone"
	prefixNotText     = "must be at most 800 bytes of text, without control characters"
	prefixNotFolders  = "must be folders such as webhooks/orders, without // or a folder named . or .."
)

// New returns the kind "s3", for ulak.Config.Destinations.
func New() destination.Kind { return kind{aws.NewKind[*s3.Client](service, readBucket)} }

type kind struct{ *aws.Kind[*s3.Client] }

func (kind) Describe() destination.Description {
	const (
		bucketHelp = "The name of the bucket."
		prefixHelp = "The folder that the objects go in. Leave it empty for the top of the bucket."
	)
	return destination.Description{
		Name:  "s3",
		Title: "Amazon S3",
		Config: []destination.Field{
			{Name: "bucket", Label: "Bucket", Help: bucketHelp, Example: "acme-events", Required: true},
			aws.RegionField(true),
			{Name: "prefix", Label: "Prefix", Help: prefixHelp, Example: "webhooks/"},
			aws.EndpointField(),
		},
		Credentials: aws.CredentialFields(),
		Translations: aws.Translations(map[string]string{
			"Bucket":   "Kova (bucket)",
			"Prefix":   "Ön ek",
			bucketHelp: "Kovanın adı.",
			prefixHelp: "Nesnelerin yazılacağı klasör. Kovanın en üst düzeyi için boş bırakın.",

			bucketInHost:      "kovanın adıyla başlıyor; o kısmı çıkarın veya AWS için boş bırakın",
			notABucket:        "küçük harf, rakam, nokta ve kısa çizgiden oluşan 3 ile 63 karakterlik bir ad olmalı",
			notGeneralPurpose: "genel amaçlı bir kova olmalı; dizin kovaları ve Outposts kovaları kullanılamaz",
			twoFolders:        "ön ekten farklı bir klasör içeriyor; yalnızca kovanın adını girin",
			prefixNotText:     "denetim karakteri içermeyen, en çok 800 baytlık bir metin olmalı",
			prefixNotFolders:  "webhooks/orders gibi klasörlerden oluşmalı; // veya adı . ya da .. olan bir klasör içeremez",
		}),
	}
}

// literalInPolicy keeps IAM from reading a prefix's characters as wildcards or variables.
var literalInPolicy = strings.NewReplacer("*", "${*}", "?", "${?}", "$", "${$}")

func (k kind) Permissions(ctx context.Context, endpoint destination.Endpoint) []destination.Permission {
	name, prefix, err := readFolder(endpoint.Config)
	if err != nil {
		name = "BUCKET_NAME"
	}
	partition := aws.Partition(aws.Region(endpoint.Config))
	return k.PermissionsFor(ctx, endpoint, "arn:"+partition+":s3:::"+name+"/"+literalInPolicy.Replace(prefix)+"*")
}

type bucket struct {
	place  aws.Place
	name   string
	prefix string // empty, or with a slash at its end
	// pathStyle puts the name in the path, and not in the host.
	pathStyle bool
}

func (b bucket) Place() aws.Place { return b.place }

func (b bucket) Location() destination.Location {
	location := b.place.Location(b.name)
	if !b.pathStyle {
		location.Addresses = []string{b.name + "." + b.place.Address}
	}
	return location
}

func readBucket(config map[string]string) (bucket, error) {
	name, prefix, err := readFolder(config)
	if err != nil {
		return bucket{}, err
	}
	place, err := service.Endpoint(config)
	if err != nil {
		return bucket{}, err
	}
	// Some providers show a bucket's own URL as the endpoint.
	place.Path = strings.TrimSuffix(place.Path, "/"+name)
	if strings.HasPrefix(place.Address, name+".s3.") {
		return bucket{}, aws.Invalid("endpoint", bucketInHost)
	}
	// AWS's certificates do not cover a host name with further dots.
	pathStyle := !place.AtAWS || strings.Contains(name, ".")
	return bucket{place: place, name: name, prefix: prefix, pathStyle: pathStyle}, nil
}

// longestPrefix leaves room for the rest of a key, which may have 1,024 bytes.
const longestPrefix = 800

var (
	beforeName = lazy.Regexp(`^(?i:s3://|arn:aws[a-z-]*:s3:::)`)
	bucketName = lazy.Regexp(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)
	// specialBucket matches directory buckets and those on Outposts, which have hosts and logins of their own.
	specialBucket = lazy.Regexp(`--(x|xa|op)-s3$`)
)

// readFolder reads the fields bucket and prefix. The former may be an s3:// URL or an ARN, and then hold the prefix too.
func readFolder(config map[string]string) (name, prefix string, err error) {
	name, path, _ := strings.Cut(beforeName().ReplaceAllString(strings.TrimSpace(config["bucket"]), ""), "/")
	path = strings.Trim(strings.TrimSuffix(path, "*"), "/")
	prefix = strings.Trim(strings.TrimSpace(config["prefix"]), "/")
	switch {
	case !bucketName().MatchString(name) || strings.Contains(name, ".."):
		return "", "", aws.Invalid("bucket", notABucket)
	case specialBucket().MatchString(name):
		return "", "", aws.Invalid("bucket", notGeneralPurpose)
	case prefix == "":
		prefix = path
	case path != "" && path != prefix:
		return "", "", aws.Invalid("bucket", twoFolders)
	}
	if prefix == "" {
		return name, "", nil
	}
	if err := checkPrefix(prefix); err != nil {
		return "", "", err
	}
	return name, prefix + "/", nil
}

func checkPrefix(prefix string) error {
	if len(prefix) > longestPrefix || !utf8.ValidString(prefix) || strings.ContainsFunc(prefix, unicode.IsControl) {
		return aws.Invalid("prefix", prefixNotText)
	}
	for folder := range strings.SplitSeq(prefix, "/") {
		if folder == "" || folder == "." || folder == ".." {
			return aws.Invalid("prefix", prefixNotFolders)
		}
	}
	return nil
}
