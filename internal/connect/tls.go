package connect

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/netip"
	"os"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
)

type tlsMode uint8

const (
	unwritten tlsMode = iota
	disable
	prefer
	encrypt // without verifying
	verifyCA
	verifyFull
)

// tlsModes holds libpq's words, and those of MySQL's clients, JDBC and go-sql-driver.
var tlsModes = map[string]tlsMode{
	"":        unwritten,
	"disable": disable, "disabled": disable, "false": disable,
	"allow": prefer, "prefer": prefer, "preferred": prefer,
	"require": encrypt, "required": encrypt, "skip-verify": encrypt,
	"verify-ca":   verifyCA,
	"verify-full": verifyFull, "verify-identity": verifyFull, "true": verifyFull,
}

type tlsPolicy struct {
	mode         tlsMode
	roots        *x509.CertPool // nil for the system's
	certificates []tls.Certificate
}

// readTLS takes the TLS parameters out of the target's address.
func readTLS(t target, s Settings) (tlsPolicy, error) {
	param := func(name string, aliases ...string) string {
		value := take(t.address.Params, name)
		for _, alias := range aliases {
			value = cmp.Or(value, take(t.address.Params, alias))
		}
		if reader, ok := t.driver.(engine.EnvironmentReader); ok {
			value = cmp.Or(value, os.Getenv(reader.EnvironmentVariable(name)))
		}
		return value
	}
	var p tlsPolicy
	var known bool
	word := param("sslmode", "ssl-mode", "ssl_mode", "useSSL", "ssl", "tls")
	if p.mode, known = tlsModes[strings.ReplaceAll(strings.ToLower(word), "_", "-")]; !known {
		return p, errors.New("sslmode must be disable, prefer, require, verify-ca or verify-full")
	}
	rootFile := param("sslrootcert", "ssl-ca", "ssl_ca")
	if rootFile == "system" {
		rootFile, p.mode = "", cmp.Or(p.mode, verifyFull)
	}
	ca, caErr := pemOf(s.CAPEM, rootFile)
	cert, certErr := pemOf(s.ClientCertPEM, param("sslcert", "ssl-cert", "ssl_cert"))
	key, keyErr := pemOf(s.ClientKeyPEM, param("sslkey", "ssl-key", "ssl_key"))
	if err := errors.Join(caErr, certErr, keyErr); err != nil {
		return p, err
	}
	if len(ca) > 0 {
		if p.roots = x509.NewCertPool(); !p.roots.AppendCertsFromPEM(ca) {
			return p, argument.Named("ca_pem").Errorf("the CA holds no PEM certificate; ca_pem takes the text, as in file(\"ca.pem\")")
		}
		// Whoever names a CA wants it checked.
		if p.mode == prefer || p.mode == encrypt {
			p.mode = verifyCA
		}
		p.mode = cmp.Or(p.mode, verifyFull)
	}
	if len(cert)+len(key) > 0 {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			return p, argument.Named("client_cert_pem").Errorf("client_cert_pem and client_key_pem must be a PEM certificate and its key: %w", err)
		}
		p.certificates = []tls.Certificate{pair}
	}
	return p, nil
}

func pemOf(text, file string) (pem []byte, err error) {
	if pem = []byte(text); text == "" && file != "" {
		pem, err = os.ReadFile(file)
	}
	return []byte(strings.TrimPrefix(string(pem), "\uFEFF")), err
}

// defaultMode demands verified TLS of any host but this machine.
func defaultMode(hosts []string) tlsMode {
	remote := func(host string) bool {
		address, err := netip.ParseAddr(host)
		return !strings.EqualFold(host, "localhost") && (err != nil || !address.IsLoopback())
	}
	if slices.ContainsFunc(hosts, remote) {
		return verifyFull
	}
	return prefer
}

func (p tlsPolicy) config(host string) *tls.Config {
	c := &tls.Config{ServerName: host, RootCAs: p.roots, Certificates: p.certificates, InsecureSkipVerify: p.mode < verifyFull}
	if p.mode == verifyCA {
		c.VerifyConnection = func(state tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: p.roots, Intermediates: x509.NewCertPool()}
			for _, certificate := range state.PeerCertificates[1:] {
				options.Intermediates.AddCert(certificate)
			}
			if _, err := state.PeerCertificates[0].Verify(options); err != nil {
				return &tls.CertificateVerificationError{Err: err}
			}
			return nil
		}
	}
	return c
}

// adviseOnTLS says what to add, and keeps a wait from polling a server that will never be trusted.
func adviseOnTLS(err error) error {
	if engine.FaultOf(err) == engine.NoTLS {
		return engine.Errorf(engine.Failed, "%w; to connect without encryption, add sslmode=disable to the URL", err)
	}
	unverified, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok {
		return err
	}
	advice := "set ca_pem to the certificate of the server's CA, or add sslmode=require to the URL to encrypt without verifying"
	if _, wrongName := errors.AsType[x509.HostnameError](err); wrongName {
		advice = "use a host name that the certificate holds, or add sslmode=verify-ca to the URL"
	}
	return engine.Errorf(engine.Failed, "the server's TLS certificate does not verify (%w); %s", unverified.Err, advice)
}
