package bench

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

// The ways in which the sink can answer, as the first part of a path.
const (
	quickReceiver   = "quick"
	slowReceiver    = "slow"
	distantReceiver = "distant" // it notes a request at once, and answers half a second later
	noReceiver      = "none"    // the endpoint is polled
	hangingReceiver = "hanging"
	failingReceiver = "failing"
)

// sink receives the webhooks and checks every signature.
type sink struct {
	url             string
	certificateFile string
	server          *http.Server
	format          *profile.Profile
	tally           atomic.Pointer[tally]
	buffers         sync.Pool
}

func standardProfile() (*profile.Profile, error) {
	profiles, err := profile.Load(nil)
	if err != nil {
		return nil, err
	}
	standard, _ := profiles.Get("standard")
	return standard, nil
}

func startSink(withTLS bool, folder string) (_ *sink, err error) {
	s := &sink{buffers: sync.Pool{New: func() any { return new(bytes.Buffer) }}}
	s.format, err = standardProfile()
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/"+quickReceiver+"/{endpoint}", s.receive)
	mux.HandleFunc("/"+slowReceiver+"/{endpoint}", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(200 * time.Millisecond)
		s.receive(w, r)
	})
	mux.HandleFunc("/"+distantReceiver+"/{endpoint}", func(w http.ResponseWriter, r *http.Request) {
		s.receive(w, r) // the answer leaves when the handler returns
		time.Sleep(500 * time.Millisecond)
	})
	mux.HandleFunc("/"+hangingReceiver+"/", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	mux.HandleFunc("/"+failingReceiver+"/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	s.server = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	if withTLS {
		if err := s.makeCertificate(folder); err != nil {
			return nil, err
		}
	}

	s.url, err = s.listen()
	return s, err
}

// listen serves on one more port.
func (s *sink) listen() (origin string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	// Serving ends only with stop; if it failed sooner, the deliveries would show as lost.
	if s.certificateFile != "" {
		go func() { _ = s.server.ServeTLS(listener, "", "") }()
		return "https://" + listener.Addr().String(), nil
	}
	go func() { _ = s.server.Serve(listener) }()
	return "http://" + listener.Addr().String(), nil
}

func (s *sink) origin(own bool) (string, error) {
	if own {
		return s.listen()
	}
	return s.url, nil
}

func (s *sink) makeCertificate(folder string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	s.server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	s.certificateFile = filepath.Join(folder, "sink.pem")
	return os.WriteFile(s.certificateFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600)
}

func (s *sink) expect(t *tally) { s.tally.Store(t) }

func (s *sink) stop() { _ = s.server.Close() }

func (s *sink) receive(w http.ResponseWriter, r *http.Request) {
	buffer, _ := s.buffers.Get().(*bytes.Buffer)
	defer s.buffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(r.Body); err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	body := buffer.Bytes()
	if t := s.tally.Load(); t != nil && numberAfter(body, `"run":`) == t.run {
		endpoint, _ := strconv.Atoi(r.PathValue("endpoint"))
		wellSigned := s.format.Verify(r.Header, body, []string{secret}, time.Now(), time.Minute) == nil
		if r.Header.Get(profile.BatchHeader) == "" {
			t.receive(int(numberAfter(body, `"n":`)), endpoint, wellSigned)
		} else {
			// Parsing the batch would take the processor from the server.
			for _, order := range bytes.Split(body, []byte(`"run":`))[1:] {
				t.receive(int(numberAfter(order, `"n":`)), endpoint, wellSigned)
			}
		}
	}
	w.WriteHeader(http.StatusNoContent)
}

func numberAfter(body []byte, name string) int64 {
	_, rest, _ := bytes.Cut(body, []byte(name))
	digits, _, _ := bytes.Cut(rest, []byte(","))
	n, err := strconv.ParseInt(string(bytes.TrimSpace(digits)), 10, 64)
	if err != nil {
		return -1
	}
	return n
}
