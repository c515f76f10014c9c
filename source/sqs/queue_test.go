package sqs

import (
	"strings"
	"testing"
)

func TestTheRegionComesFromTheURL(t *testing.T) {
	for host, region := range map[string]string{
		"sqs.eu-west-1.amazonaws.com":                      "eu-west-1",
		"SQS.EU-WEST-1.AMAZONAWS.COM":                      "eu-west-1",
		"sqs-fips.us-gov-west-1.amazonaws.com":             "us-gov-west-1",
		"sqs.cn-north-1.amazonaws.com.cn":                  "cn-north-1",
		"sqs.ap-southeast-2.api.aws":                       "ap-southeast-2",
		"vpce-0a1b-c2d3.sqs.eu-north-1.vpce.amazonaws.com": "eu-north-1",
		"eu-west-2.queue.amazonaws.com":                    "eu-west-2",
		"queue.amazonaws.com":                              "us-east-1",
		"sqs.internal.example.com:9324":                    "",
	} {
		origin := "https://" + strings.ToLower(host)
		want := queue{url: origin + "/123456789012/Events.fifo", origin: origin, region: region}
		if got, err := parseQueueURL("https://" + host + "/123456789012/Events.fifo/"); got != want || err != nil {
			t.Errorf("%s is read as %+v, %v", host, got, err)
		}
	}
}

func TestABadURLIsRefusedWithoutBeingRepeated(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                "cannot be read",
		"s3cr3t":                          "cannot be read",
		"arn:aws:sqs:eu-west-1:1:s3cr3t":  "is an ARN",
		"https://key:s3cr3t@host/1/q":     "takes no login",
		"https://key:1/s3cr3t@host/1/q":   "takes no login",
		"https://host/s3cr3t":             "an account and a queue",
		"https://host/sqs/v3/home#s3cr3t": "an account and a queue",
	} {
		err := New(Options{QueueURL: text}).Check()
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}
