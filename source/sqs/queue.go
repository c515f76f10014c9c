package sqs

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

const exampleURL = "https://sqs.eu-west-1.amazonaws.com/123456789012/events"

type queue struct {
	url, origin string
	region      string // empty if the host names none
}

// regionInHost knows sqs.REGION.…, with -fips or behind a VPC endpoint's name, and the older REGION.queue.….
var regionInHost = regexp.MustCompile(`(?:^|\.)sqs(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\.|^([a-z]+(?:-[a-z]+)+-\d+)\.queue\.`)

// parseQueueURL never repeats the text, which may hold a key by mistake.
func parseQueueURL(text string) (queue, error) {
	parsed, err := url.Parse(text)
	switch {
	case strings.HasPrefix(strings.ToLower(text), "arn:"):
		return queue{}, errors.New("sqs-queue-url is an ARN; give the queue's URL, such as " + exampleURL)
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http":
		return queue{}, errors.New("sqs-queue-url cannot be read; give one such as " + exampleURL)
	case strings.Contains(text, "@"):
		return queue{}, errors.New("sqs-queue-url takes no login; give this node a role, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	case !strings.Contains(strings.Trim(parsed.Path, "/"), "/") || parsed.RawQuery != "" || parsed.Fragment != "":
		return queue{}, errors.New("sqs-queue-url does not end with an account and a queue; give one such as " + exampleURL)
	}
	host := strings.ToLower(parsed.Host)
	q := queue{origin: parsed.Scheme + "://" + host}
	q.url = q.origin + strings.TrimRight(parsed.EscapedPath(), "/")
	if found := regionInHost.FindStringSubmatch(host); found != nil {
		q.region = found[1] + found[2]
	} else if host == "queue.amazonaws.com" {
		q.region = "us-east-1"
	}
	return q, nil
}
