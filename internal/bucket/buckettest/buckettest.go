// Package buckettest gives tests a real S3 server, SeaweedFS, on loopback, and DuckDB to read what it holds.
package buckettest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/maitred/maitred/internal/bucket"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/prereq"
)

const name, key, secret = "book", "test-key", "test-secret"

// CDN is the address that photos are given. Nothing answers there.
const CDN = "https://photos.example.com"

// Server is an S3 server with one bucket.
type Server struct{ client *minio.Client }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Start runs a server for the length of a test. That takes seconds, so share it among subtests.
func Start(t testing.TB) *Server {
	prereq.Program(t, "weed")
	dir, err := os.MkdirTemp("", "weed") // A socket's path must be short.
	must(t, err)
	ports := []string{
		"master.port", "master.port.grpc", "volume.port", "volume.port.grpc",
		"filer.port", "filer.port.grpc", "s3.port.grpc", "s3.port",
	}
	addresses, err := devcluster.FreeAddresses(len(ports))
	must(t, err)
	args := []string{
		"server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.peers=none",
		"-master.telemetry=false", "-s3.port.iceberg=0", "-s3.iam=false",
		"-master.volumeSizeLimitMB=256", "-volume.max=30", "-volume.minFreeSpace=0",
		"-filer.localSocket=" + dir + "/filer", "-s3.localSocket=" + dir + "/s3",
	}
	for i, flag := range ports {
		args = append(args, "-"+flag+"="+strings.TrimPrefix(addresses[i], "127.0.0.1:"))
	}
	ctx, stop := context.WithCancel(context.Background())
	weed := exec.CommandContext(ctx, "weed", args...)
	weed.Dir = dir
	weed.Env = []string{"TMPDIR=" + dir, "HOME=" + dir, "AWS_ACCESS_KEY_ID=" + key, "AWS_SECRET_ACCESS_KEY=" + secret}
	// A new server can stall for 15 s before its second volume.
	weed.Env = append(weed.Env, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1")
	must(t, weed.Start())
	t.Cleanup(func() {
		stop()
		_ = weed.Wait() // It was killed.
		must(t, os.RemoveAll(dir))
	})
	client, err := minio.New(addresses[len(ports)-1], &minio.Options{
		Creds: credentials.NewStaticV4(key, secret, ""), Region: "us-east-1", MaxRetries: 1,
	})
	must(t, err)
	// A new server takes one object, and can then hold up the next for 15 s.
	for _, object := range []string{"first", "second"} {
		must(t, devcluster.Until(t.Context(), "the S3 server to take an object", func() error {
			_ = client.MakeBucket(t.Context(), name, minio.MakeBucketOptions{}) // An earlier try may have made it.
			_, err := client.PutObject(t.Context(), name, "ready/"+object,
				strings.NewReader(object), int64(len(object)), minio.PutObjectOptions{})
			return err
		}))
	}
	return &Server{client}
}

// Folder is one test's part of the bucket, behind a proxy that can fail.
type Folder struct {
	// Down refuses every request, and Garble changes some bytes of every read.
	Down, Garble atomic.Bool
	// BytesRead counts what reads have fetched.
	BytesRead atomic.Int64

	t         testing.TB
	server    *Server
	url, name string
}

// Folder returns a folder of the bucket.
func (s *Server) Folder(t testing.TB, folder string) *Folder {
	f := &Folder{t: t, server: s, name: folder}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.client.EndpointURL().Host})
	proxy.ErrorLog, proxy.ModifyResponse = log.New(io.Discard, "", 0), f.relay
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.Down.Load() {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	f.url = front.URL + "/" + name + "/" + folder
	return f
}

func (f *Folder) relay(response *http.Response) error {
	body, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusPartialContent {
		f.BytesRead.Add(int64(len(body)))
		if f.Garble.Load() {
			for i := 0; i < len(body); i += 64 {
				body[i] ^= 1
			}
		}
	}
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return err
}

func (f *Folder) settings() map[string]string {
	return map[string]string{
		"MAITRED_BUCKET_URL": f.url, "MAITRED_BUCKET_KEY": key, "MAITRED_BUCKET_SECRET": secret,
		"MAITRED_PHOTOS_URL": CDN,
	}
}

// Env returns the settings with which a node uses the folder.
func (f *Folder) Env() (env []string) {
	for variable, value := range f.settings() {
		env = append(env, variable+"="+value)
	}
	return env
}

// Bucket returns the folder as a node would configure it.
func (f *Folder) Bucket() *bucket.Bucket {
	b, err := bucket.Configure(func(variable string) string { return f.settings()[variable] })
	must(f.t, err)
	return b
}

// Object is what the server holds under one key.
type Object struct {
	ContentType string
	Data        []byte
}

// Objects returns the folder's objects by their names within it.
func (f *Folder) Objects() map[string]Object {
	objects, client := map[string]Object{}, f.server.client
	options := minio.ListObjectsOptions{Prefix: f.name + "/", Recursive: true}
	for listed := range client.ListObjectsIter(f.t.Context(), name, options) {
		must(f.t, listed.Err)
		body, info, _, err := minio.Core{Client: client}.GetObject(f.t.Context(), name, listed.Key, minio.GetObjectOptions{})
		must(f.t, err)
		data, err := io.ReadAll(body)
		body.Close()
		must(f.t, err)
		objects[strings.TrimPrefix(listed.Key, f.name+"/")] = Object{info.ContentType, data}
	}
	return objects
}

// Put stores an object under a name within the folder.
func (f *Folder) Put(file string, data []byte) {
	_, err := f.server.client.PutObject(f.t.Context(), name, f.name+"/"+file,
		bytes.NewReader(data), int64(len(data)), minio.PutObjectOptions{})
	must(f.t, err)
}

// Query has DuckDB run SQL beside a copy of the folder, in which 'history/*.parquet' is the archive.
func (f *Folder) Query(sql string) string {
	dir := f.t.TempDir()
	for file, object := range f.Objects() {
		must(f.t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o700))
		must(f.t, os.WriteFile(filepath.Join(dir, file), object.Data, 0o600))
	}
	return DuckDB(f.t, dir, sql)
}

// DuckDB runs SQL in a directory, and returns a line for each row with bars between its values.
func DuckDB(t testing.TB, dir, sql string) string {
	prereq.Program(t, "duckdb")
	duckdb := exec.Command("duckdb", "-no-init", "-list", "-noheader", "-c", "set autoinstall_known_extensions = false; "+sql)
	duckdb.Dir = dir
	output, err := duckdb.CombinedOutput()
	t.Helper()
	if err != nil {
		must(t, fmt.Errorf("duckdb: %w\n%s", err, output))
	}
	return strings.TrimSpace(string(output))
}
