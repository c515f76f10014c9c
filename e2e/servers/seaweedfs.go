package servers

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// SeaweedFS is a real store with S3's interface. It checks signatures, takes only the key AWSAccessKeyID, and keeps its
// objects over a restart.
type SeaweedFS struct {
	*Process

	URL string
}

var sharedSeaweedFS Shared[*SeaweedFS]

// SharedSeaweedFS returns the one that all tests use. Give each test a bucket of its own.
func SharedSeaweedFS(tb testing.TB) *SeaweedFS {
	tb.Helper()
	return sharedSeaweedFS.Get(tb, StartSeaweedFS)
}

// StartSeaweedFS runs one until the test ends.
func StartSeaweedFS(tb testing.TB) *SeaweedFS {
	tb.Helper()
	file := Find(tb, "weed")
	dir := tb.TempDir()
	identities := fmt.Sprintf(`{"identities":[{"name":"tenant","actions":["Admin","Read","Write","List"],
		"credentials":[{"accessKey":%q,"secretKey":%q}]}]}`, AWSAccessKeyID, AWSSecretAccessKey)
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		tb.Fatal(err)
	}
	port := FreePort(tb)
	args := []string{
		"-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64",
		"-volume.max=1000", "-volume.preStopSeconds=0", "-volume.minFreeSpace=1MiB", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=s3.json", "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock",
		fmt.Sprint("-s3.port=", port),
	}
	const otherPorts = "master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc s3.port.grpc"
	for name := range strings.FieldsSeq(otherPorts) {
		args = append(args, fmt.Sprintf("-%s=%d", name, FreePort(tb)))
	}
	s := &SeaweedFS{URL: "http://" + Address(port)}
	// Without these, a key in the tests' environment would become an administrator's.
	noKey := []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}
	s.Process = &Process{File: file, Args: args, Env: noKey, Dir: dir, Ready: func() bool { return Listens(port) && s.takesWrites() }}
	tb.Cleanup(s.Kill)
	s.Start(tb)
	return s
}

func (s *SeaweedFS) takesWrites() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	client := s.S3()
	bucket := aws.String("readiness")
	_, _ = client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: bucket}) // it may exist, and the write tells
	_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: bucket, Body: strings.NewReader("ready")})
	return err == nil
}

// S3 returns a client for its buckets.
func (s *SeaweedFS) S3() *s3.Client { return s3Client(s.URL) }

// S3 returns a client for its buckets.
func (m *Moto) S3() *s3.Client { return s3Client(m.URL) }

func s3Client(url string) *s3.Client {
	return s3.NewFromConfig(awsConfig(url), func(options *s3.Options) {
		options.BaseEndpoint = &url
		options.UsePathStyle = true
	})
}

// NewBucket makes a bucket and returns its name.
func NewBucket(tb testing.TB, client *s3.Client) string {
	tb.Helper()
	name := UniqueName()
	if _, err := client.CreateBucket(tb.Context(), &s3.CreateBucketInput{Bucket: &name}); err != nil {
		tb.Fatal(err)
	}
	return name
}
