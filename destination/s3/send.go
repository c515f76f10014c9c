package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"mime"
	"net/url"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/aws"
)

// mostMetadataBytes counts names and values.
const mostMetadataBytes = 2 << 10

func (b bucket) NewAPI(client sdk.HTTPClient, credentials sdk.CredentialsProvider) *s3.Client {
	return s3.New(s3.Options{
		Region:       b.place.Region,
		BaseEndpoint: new(b.place.Origin + b.place.Path),
		UsePathStyle: b.pathStyle,
		HTTPClient:   client,
		Credentials:  credentials,
		Retryer:      sdk.NopRetryer{},
		// Other makers' stores may refuse the SDK's own checksums. All take Content-MD5, which Object Lock asks for too.
		RequestChecksumCalculation:   sdk.RequestChecksumCalculationWhenRequired,
		ContinueHeaderThresholdBytes: -1,
	})
}

func (b bucket) Send(ctx context.Context, api *s3.Client, caller aws.Caller, messages []destination.Message) []destination.Result {
	results := make([]destination.Result, len(messages))
	for i, message := range messages {
		results[i] = b.put(ctx, api, caller, message)
	}
	return results
}

func (b bucket) put(ctx context.Context, api *s3.Client, caller aws.Caller, message destination.Message) destination.Result {
	metadata, size := metadataOf(message.Header)
	if size > mostMetadataBytes {
		return destination.Result{Outcome: destination.Retry, Detail: fmt.Sprintf(
			"the headers have %d bytes, and an object's metadata holds %d at most; give the endpoint fewer or shorter headers",
			size, mostMetadataBytes)}
	}
	key := b.keyOf(message)
	checksum := md5.Sum(message.Body)
	answer, err := api.PutObject(ctx, &s3.PutObjectInput{
		Bucket:      &b.name,
		Key:         &key,
		Body:        bytes.NewReader(message.Body),
		ContentType: new(cmp.Or(metadata["content-type"], "application/json")),
		ContentMD5:  new(base64.StdEncoding.EncodeToString(checksum[:])),
		Metadata:    metadata,
	})
	if err != nil {
		return caller.Failed(err)
	}
	if sdk.ToString(answer.ETag) == "" {
		return aws.Unconfirmed() // any web server can answer 200
	}
	return aws.Delivered(key)
}

// keyOf names an object after its delivery. Those ids start with the time at which the event was accepted, so a listing
// has that order. The event's id is the publisher's text, and may be used again.
func (b bucket) keyOf(message destination.Message) string {
	return b.prefix + url.PathEscape(message.DeliveryID) + ".json"
}

// metadataOf spells headers as S3 keeps them: names in lower case, and values outside ASCII as in RFC 2047.
func metadataOf(header map[string][]string) (metadata map[string]string, size int) {
	metadata = make(map[string]string, len(header))
	for name, values := range header {
		if len(values) == 0 {
			continue
		}
		value := mime.BEncoding.Encode("UTF-8", strings.Join(values, ", "))
		metadata[strings.ToLower(name)] = value
		size += len(name) + len(value)
	}
	return metadata, size
}
