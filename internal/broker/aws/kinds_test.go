package aws_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/eventbridge"
	"github.com/ulak-webhooks/ulak/destination/s3"
	"github.com/ulak-webhooks/ulak/destination/sqs"
)

var kinds = map[string]destination.Kind{"sqs": sqs.New(), "eventbridge": eventbridge.New(), "s3": s3.New()}

const (
	key   = "accessKeyId=AKIAEXAMPLE,secretAccessKey=hush"
	role  = "roleArn=arn:aws:iam::111122223333:role/team/webhooks"
	queue = "region=eu-west-1,queueUrl=https://sqs.eu-west-1.amazonaws.com/111122223333/events"
)

// values reads "a=1,b=2".
func values(text string) map[string]string {
	read := map[string]string{}
	for pair := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(pair, "=")
		read[name] = value
	}
	return read
}

func check(kind, config, credentials string) error {
	return kinds[kind].Check(destination.Settings{Config: values(config), Credentials: values(credentials)})
}

func TestSettingsAreTakenAsPeoplePasteThem(t *testing.T) {
	for _, c := range []struct{ kind, config, want string }{
		{"sqs", queue, "sqs.eu-west-1.amazonaws.com:443 events"},
		{"sqs", "region= EU-West-1 ,queueUrl= HTTPS://SQS.eu-west-1.api.aws/111122223333/A.fifo/\n", "sqs.eu-west-1.api.aws:443 A.fifo"},
		{"sqs", "region=cn-north-1,queueUrl=arn:aws-cn:sqs:cn-north-1:111122223333:events", "sqs.cn-north-1.amazonaws.com.cn:443 events"},
		{"sqs", "region=us-east-1,queueUrl=queue.amazonaws.com/111122223333/events", "queue.amazonaws.com:443 events"},
		{"sqs", "region=elasticmq,queueUrl=http://mq.example:9324/queue/events", "mq.example:9324 events plaintext"},
		{"eventbridge", "region=us-gov-west-1,eventBus= default ", "events.us-gov-west-1.amazonaws.com:443 default"},
		{"eventbridge", "region=eu-west-1,eventBus=arn:aws:events:eu-west-1:111122223333:event-bus/a", "events.eu-west-1.amazonaws.com:443 a"},
		{"s3", "region=eusc-de-east-1,bucket=S3://events/in/", "events.s3.eusc-de-east-1.amazonaws.eu:443 events"},
		{"s3", "region=eu-west-1,bucket=arn:aws:s3:::a.b.c/*", "s3.eu-west-1.amazonaws.com:443 a.b.c"},
		{"s3", "region=auto,bucket=events,endpoint=http://[2001:db8::1]:9000/events/", "[2001:db8::1]:9000 events plaintext"},
	} {
		if err := check(c.kind, c.config, key); err != nil {
			t.Errorf("%s: %v", c.config, err)
		}
		locator, _ := kinds[c.kind].(destination.Locator)
		location := locator.Locate(values(c.config))
		got := fmt.Sprint(strings.Join(location.Addresses, " "), " ", location.Name)
		if location.Plaintext {
			got += " plaintext"
		}
		if got != c.want {
			t.Errorf("%s leads to %s, want %s", c.config, got, c.want)
		}
	}
}

func TestBadSettingsNameTheirFieldAndCause(t *testing.T) {
	const bucket = "region=eu-west-1,bucket=events"
	for _, c := range []struct{ kind, config, credentials, want string }{
		{"sqs", queue + ",region=us-east-1", key, "config.region must be eu-west-1"},
		{"sqs", queue + ",queueUrl=events", key, "config.queueUrl must be a queue's URL"},
		{"sqs", queue + ",queueUrl=https://sqs.eu-west-1.amazonaws.com/events", key, "config.queueUrl must be a queue's URL"},
		{"sqs", queue + ",queueUrl=arn:aws:sns:eu-west-1:111122223333:events", key, "config.queueUrl must be a queue's URL"},
		{"sqs", queue + ",queueUrl=https://me:hush@mq.example/1/q", key, "config.queueUrl must be a plain URL"},
		{"sqs", queue + ",queueUrl=ftp://mq.example/1/q", key, "config.queueUrl cannot be used"},
		{"sqs", queue, "", "credentials.accessKeyId is required"},
		{"sqs", queue, "accessKeyId=AKIAEXAMPLE", "credentials.secretAccessKey is required"},
		{"sqs", queue, key + ",accessKeyId=hush/hush", "credentials.accessKeyId must be the key's id"},
		{"sqs", queue, key + ",accessKeyId=ASIAEXAMPLE", "credentials.accessKeyId belongs to a temporary key"},
		{"sqs", queue, key + "," + role, "credentials.roleArn cannot be combined"},
		{"sqs", queue, "roleArn=arn:aws:iam::111122223333:user/hush", "credentials.roleArn must be a role's ARN"},
		{"eventbridge", "region=eu-west-1,eventBus=my bus", key, "config.eventBus must be"},
		{"eventbridge", "region=eu-west-1,eventBus=arn:aws:events:us-east-2:111122223333:event-bus/a", key, "config.region must be us-east-2"},
		{"eventbridge", "eventBus=a,region=evil.example/", key, "config.region must be a region's code"},
		{"eventbridge", "eventBus=a,region=s3-us-west-1", key, "config.region must be a region's code"},
		{"eventbridge", "eventBus=a,region=compute-1", key, "config.region must be a region's code"},
		{"s3", bucket + ",region=Frankfurt", key, "config.region must be a region's code"},
		{"s3", bucket + ",region=a/b,endpoint=store.example", key, "config.region must be a region's code"},
		{"s3", bucket + ",bucket=Events", key, "config.bucket must be a bucket's name"},
		{"s3", bucket + ",bucket=events--use1-az4--x-s3", key, "config.bucket must be a general purpose bucket"},
		{"s3", bucket + ",bucket=s3://events/a,prefix=b", key, "config.bucket names another folder"},
		{"s3", bucket + ",prefix=a/../b", key, "config.prefix must be folders"},
		{"s3", bucket + ",prefix=" + strings.Repeat("p", 801), key, "config.prefix must be at most"},
		{"s3", bucket + ",endpoint=https://events.s3.eu-west-1.amazonaws.com", key, "config.endpoint starts with the bucket's name"},
	} {
		err := check(c.kind, c.config, c.credentials)
		refusal, namesField := errors.AsType[*destination.FieldError](err)
		if !namesField || !strings.HasPrefix(err.Error(), c.want) || strings.Contains(err.Error(), "hush") {
			t.Fatalf("%s with %s: got %v, want %s", c.config, c.credentials, err, c.want)
		}
		isFixed := !strings.Contains(refusal.Problem, "the region in") && !strings.HasPrefix(refusal.Problem, "cannot be used")
		if isFixed && kinds[c.kind].Describe().Translations["tr"][refusal.Problem] == "" {
			t.Errorf("%s lacks Turkish for %q", c.kind, refusal.Problem)
		}
	}
}

func TestARoleGoesOnlyToAWSOrToWhatTheOperatorPutInItsPlace(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL", "http://stack.example:4566/")
	t.Setenv("AWS_ENDPOINT_URL_S3", "https://store.example")
	for origin, allowed := range map[string]bool{
		"https://sqs.eu-west-1.amazonaws.com":                   true,
		"https://sqs-fips.eu-west-1.amazonaws.com:443":          true,
		"https://sqs.eu-west-1.api.aws":                         true,
		"http://stack.example:4566":                             true,
		"http://stack.example:4567":                             false,
		"https://store.example":                                 false,
		"http://sqs.eu-west-1.amazonaws.com":                    false,
		"https://sqs.eu-west-1.amazonaws.com:8443":              false,
		"https://sqs.eu-west-1.amazonaws.com.evil.example":      false,
		"https://sqs.s3-eu-west-1.amazonaws.com":                false,
		"https://sqs.execute-api.eu-west-1.amazonaws.com":       false,
		"https://ec2-1-2-3-4.eu-west-1.compute.amazonaws.com":   false,
		"https://sts.eu-west-1.amazonaws.com":                   false,
		"https://sqs.eu-west-1.amazonaws.com.s3.amazonaws.com.": false,
	} {
		config := "region=eu-west-1,queueUrl=" + origin + "/111122223333/events"
		err := check("sqs", config, role)
		if (err == nil) != allowed || err != nil && !strings.HasPrefix(err.Error(), "credentials.roleArn works only with") {
			t.Errorf("%s: %v", origin, err)
		}
	}
}

func TestEveryTextIsTranslated(t *testing.T) {
	for name, kind := range kinds {
		description := kind.Describe()
		for _, field := range append(description.Config, description.Credentials...) {
			if turkish := description.Translations["tr"]; turkish[field.Label] == "" || turkish[field.Help] == "" {
				t.Errorf("%s lacks Turkish for %s", name, field.Name)
			}
		}
	}
}
