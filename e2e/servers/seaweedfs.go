package servers

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

	URL    string
	master string
}

var sharedSeaweedFS Shared[*SeaweedFS]

// SharedSeaweedFS returns the one that all tests use. Give each test a bucket of its own.
func SharedSeaweedFS(tb testing.TB) *SeaweedFS {
	tb.Helper()
	return sharedSeaweedFS.Get(tb, StartSeaweedFS)
}

// StartSeaweedFS runs one until the test ends. After each start its master takes no writes for 15 seconds.
func StartSeaweedFS(tb testing.TB) *SeaweedFS {
	tb.Helper()
	ports := map[string]int{}
	for name := range strings.FieldsSeq("master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc") {
		ports[name] = FreePort(tb)
	}
	master := fmt.Sprint(Address(ports["master.port"]), ".", ports["master.port.grpc"])
	return startWeed(tb, master, ports, "server", "-dir=.", "-filer.localSocket=filer.sock",
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64",
		"-volume.max=1000", "-volume.preStopSeconds=0", "-volume.minFreeSpace=1MiB")
}

// StartGateway runs another S3 server, with buckets and an index of its own, on the volumes of s. It restarts quickly.
func (s *SeaweedFS) StartGateway(tb testing.TB) *SeaweedFS {
	tb.Helper()
	// This command's S3 server looks for gRPC 10,000 above the filer's port, whatever the flag says.
	grpc := FreePort(tb)
	for !isFree(grpc - 10_000) {
		grpc = FreePort(tb)
	}
	ports := map[string]int{"port": grpc - 10_000, "port.grpc": grpc}
	return startWeed(tb, s.master, ports, "filer", "-master="+s.master, "-filerGroup="+UniqueName(), "-localSocket=filer.sock")
}

// startWeed runs a command of weed that serves S3. The keys of ports are flags.
func startWeed(tb testing.TB, master string, ports map[string]int, command ...string) *SeaweedFS {
	tb.Helper()
	file := Find(tb, "weed")
	dir := tb.TempDir()
	identities := fmt.Sprintf(`{"identities":[{"name":"tenant","actions":["Admin","Read","Write","List"],
		"credentials":[{"accessKey":%q,"secretKey":%q}]}]}`, AWSAccessKeyID, AWSSecretAccessKey)
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		tb.Fatal(err)
	}
	port := FreePort(tb)
	ports["s3.port"] = port
	ports["s3.port.grpc"] = FreePort(tb)
	args := slices.Concat([]string{"-logtostderr"}, command, []string{
		"-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-s3", "-s3.config=s3.json", "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock",
	})
	for name, number := range ports {
		args = append(args, fmt.Sprintf("-%s=%d", name, number))
		tb.Cleanup(func() { removeWeedSockets(number) })
	}
	s := &SeaweedFS{URL: "http://" + Address(port), master: master}
	// Without these, a key in the tests' environment would become an administrator's.
	noKey := []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}
	s.Process = &Process{File: file, Args: args, Env: noKey, Dir: dir, Ready: func() bool { return Listens(port) && s.takesWrites() }}
	tb.Cleanup(s.Kill)
	s.Start(tb)
	return s
}

// removeWeedSockets removes what weed leaves of a gRPC port. No flag moves these files.
func removeWeedSockets(port int) {
	files, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-grpc-%d.sock", port)) // the pattern is well formed
	for _, file := range files {
		_ = os.Remove(file)
	}
}

// takesWrites writes twice, since a new master lets the first write through before it starts to wait.
func (s *SeaweedFS) takesWrites() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	client := s.S3()
	bucket := aws.String("readiness")
	_, _ = client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: bucket}) // it may exist, and the writes tell
	for range 2 {
		if _, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: bucket, Body: strings.NewReader("ready")}); err != nil {
			return false
		}
	}
	return true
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
