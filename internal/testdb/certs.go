package testdb

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"sync"
	"time"
)

// Certificate is a certificate and its key, as PEM.
type Certificate struct {
	Cert, Key string

	parsed *x509.Certificate
	signer *ecdsa.PrivateKey
}

// RemoteName is in the servers' certificate, beside localhost but not 127.0.0.1. It is never resolved.
const RemoteName = "db.example.test"

// CA signs the certificates of all servers.
var CA = sync.OnceValue(NewCA)

// NewCA makes a CA that has signed nothing.
func NewCA() Certificate {
	return Certificate{}.sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "test CA " + rand.Text()}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	})
}

// Issue makes a certificate for a server or a user.
func (ca Certificate) Issue(name string) Certificate {
	return ca.sign(&x509.Certificate{Subject: pkix.Name{CommonName: name}, DNSNames: []string{name, RemoteName}})
}

func (ca Certificate) sign(template *x509.Certificate) Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	if ca.signer == nil {
		ca.parsed, ca.signer = template, key
	}
	der := must(x509.CreateCertificate(rand.Reader, template, ca.parsed, key.Public(), ca.signer))
	return Certificate{
		Cert:   string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		Key:    string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})),
		parsed: must(x509.ParseCertificate(der)), signer: key,
	}
}

// ServerTLS is for a server that a test runs itself.
func ServerTLS() *tls.Config {
	issued := CA().Issue("localhost")
	return &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair([]byte(issued.Cert), []byte(issued.Key)))}}
}

func tlsFiles() map[string]string {
	server := CA().Issue("localhost")
	return map[string]string{"ca.pem": CA().Cert, "server.pem": server.Cert, "server.key": server.Key}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
