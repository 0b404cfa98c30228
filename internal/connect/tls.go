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

// tlsMode goes from the weakest to the strictest.
type tlsMode uint8

const (
	unwritten tlsMode = iota
	disable
	prefer
	encrypt // without verifying
	verifyCA
	verifyFull
)

type tlsPolicy struct {
	mode                   tlsMode
	roots                  *x509.CertPool // nil for the system's
	certificates           []tls.Certificate
	minVersion, maxVersion uint16
}

// newTLSPolicy combines a URL's parameters with the settings, for the hosts that are reached over TCP.
func newTLSPolicy(params tlsParameters, s Settings, hosts []string) (tlsPolicy, error) {
	p := tlsPolicy{mode: params.mode, minVersion: max(params.minVersion, tls.VersionTLS12), maxVersion: params.maxVersion}
	if params.rootFile == "system" {
		params.rootFile = ""
		if p.mode != disable {
			p.mode = verifyFull // the system's CAs sign for anyone who has a name, so libpq too allows no less
		}
	}
	ca, caErr := pemOf(s.CAPEM, params.rootFile)
	cert, certErr := pemOf(s.ClientCertPEM, params.certFile)
	key, keyErr := pemOf(s.ClientKeyPEM, params.keyFile)
	if err := errors.Join(caErr, certErr, keyErr); err != nil {
		return tlsPolicy{}, err
	}
	if len(ca) > 0 {
		p.roots = x509.NewCertPool()
		if !p.roots.AppendCertsFromPEM(ca) {
			return tlsPolicy{}, argument.Named("ca_pem").Errorf("the CA holds no PEM certificate; ca_pem takes the text, as in file(\"ca.pem\")")
		}
		// Whoever names a CA wants it checked.
		if p.mode == prefer || p.mode == encrypt {
			p.mode = verifyCA
		}
		p.mode = cmp.Or(p.mode, verifyFull)
	}
	p.mode = max(cmp.Or(p.mode, defaultMode(hosts)), params.leastMode)
	if len(cert)+len(key) > 0 {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			return tlsPolicy{}, argument.Named("client_cert_pem").Errorf("client_cert_pem and client_key_pem (or sslcert and sslkey) must be "+
				"a PEM certificate and its key, with no passphrase, as sslpassword is not supported: %w", err)
		}
		p.certificates = []tls.Certificate{pair}
	}
	return p, nil
}

// pemOf is the text, or else the content of the file, if one is named.
func pemOf(text, file string) ([]byte, error) {
	if text == "" && file != "" {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		text = string(content)
	}
	return []byte(strings.TrimPrefix(text, "\uFEFF")), nil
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
	c := &tls.Config{
		ServerName: host, RootCAs: p.roots, Certificates: p.certificates, InsecureSkipVerify: p.mode < verifyFull,
		MinVersion: p.minVersion, MaxVersion: p.maxVersion,
	}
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
