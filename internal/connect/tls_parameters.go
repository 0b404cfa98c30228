package connect

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/sqltext"
)

// tlsModes holds libpq's words, and those of MySQL's clients, JDBC, go-sql-driver and Node's drivers.
var tlsModes = map[string]tlsMode{
	"":        unwritten,
	"disable": disable, "disabled": disable, "false": disable, "0": disable,
	"allow": prefer, "prefer": prefer, "preferred": prefer,
	"require": encrypt, "required": encrypt, "skip-verify": encrypt, "no-verify": encrypt, "trust": encrypt,
	`{"rejectunauthorized":false}`: encrypt,
	"verify-ca":                    verifyCA,
	"verify-full":                  verifyFull, "verify-identity": verifyFull, "true": verifyFull, "1": verifyFull,
	`{"rejectunauthorized":true}`: verifyFull,
}

// demands are the parameters that can only make the mode stricter, with the least that each value asks for.
var demands = map[string]map[string]tlsMode{
	"requiressl":              {"1": encrypt, "true": encrypt, "0": unwritten, "false": unwritten},
	"sslaccept":               {"strict": verifyFull, "accept_invalid_certs": unwritten},
	"verifyservercertificate": {"true": verifyCA, "false": unwritten},
	"ssl_verify_cert":         {"true": verifyCA, "false": unwritten},
	"ssl_verify_identity":     {"true": verifyFull, "false": unwritten},
}

var tlsVersions = map[string]uint16{
	"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
}

// tlsParameters is what a URL says about TLS, in any client's words.
type tlsParameters struct {
	mode                        tlsMode
	leastMode                   tlsMode
	rootFile, certFile, keyFile string
	minVersion, maxVersion      uint16
}

// takeTLSParameters removes them from a URL's parameters. Defaults stand in for those that it lacks.
func takeTLSParameters(params url.Values, defaults map[string]string) (tlsParameters, error) {
	get := func(name string, aliases ...string) string {
		value := take(params, name)
		for _, alias := range aliases {
			value = cmp.Or(value, take(params, alias))
		}
		return cmp.Or(value, defaults[name])
	}
	for _, name := range []string{"sslcrl", "sslcrldir"} {
		if get(name) != "" {
			return tlsParameters{}, fmt.Errorf("the parameter %q (or its variable, or ~/.postgresql/root.crl) is not supported, because revocation lists are not checked", name)
		}
	}
	if get("sslidentity") != "" {
		return tlsParameters{}, errors.New(`the parameter "sslidentity" is not supported; set client_cert_pem and client_key_pem`)
	}
	p := tlsParameters{
		rootFile: get("sslrootcert", "ssl-ca", "ssl_ca"), certFile: get("sslcert", "ssl-cert", "ssl_cert"), keyFile: get("sslkey", "ssl-key", "ssl_key"),
	}
	accept := params.Get("sslaccept")
	if accept != "" && p.keyFile == "" && p.rootFile == "" { // Prisma's sslcert is the CA
		p.rootFile, p.certFile = p.certFile, ""
	}
	mode, err := takeMode(params, defaults["sslmode"])
	if err != nil {
		return tlsParameters{}, err
	}
	p.mode = mode
	if accept == "accept_invalid_certs" {
		p.mode = cmp.Or(p.mode, encrypt)
	}
	for name, modes := range demands {
		value := strings.ToLower(get(name))
		least, known := modes[value]
		if !known && value != "" {
			return tlsParameters{}, fmt.Errorf("the parameter %q must be one of %s", name, sqltext.Listed(modes))
		}
		p.leastMode = max(p.leastMode, least)
	}
	if cmp.Or(params.Get("sslnegotiation"), defaults["sslnegotiation"]) == "direct" {
		p.leastMode = max(p.leastMode, encrypt)
	}
	for name, version := range map[string]*uint16{"ssl_min_protocol_version": &p.minVersion, "ssl_max_protocol_version": &p.maxVersion} {
		parsed, known := tlsVersions[strings.ToLower(get(name))]
		if !known {
			return tlsParameters{}, fmt.Errorf("the parameter %q must be TLSv1.2 or TLSv1.3", name)
		}
		*version = parsed
	}
	return p, nil
}

// takeMode gives the stricter mode where a URL names two. Beside a mode, a switch only says whether to encrypt.
func takeMode(params url.Values, fallback string) (tlsMode, error) {
	var written tlsMode
	switches := []string{"useSSL", "ssl", "tls"}
	for _, name := range append([]string{"sslmode", "ssl-mode", "ssl_mode"}, switches...) {
		word := take(params, name)
		mode, err := parseMode(name, word)
		if err != nil {
			return unwritten, err
		}
		if written != unwritten && slices.Contains(switches, name) && strings.EqualFold(word, "true") {
			mode = encrypt
		}
		written = max(written, mode)
	}
	if written != unwritten {
		return written, nil
	}
	return parseMode("sslmode", fallback)
}

func parseMode(parameter, word string) (tlsMode, error) {
	mode, known := tlsModes[strings.NewReplacer("_", "-", " ", "").Replace(strings.ToLower(word))]
	if !known {
		return unwritten, fmt.Errorf("%s must be disable, prefer, require, verify-ca or verify-full", parameter)
	}
	return mode, nil
}
