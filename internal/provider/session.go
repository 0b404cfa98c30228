package provider

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"sync"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/query"
	"terraform-provider-rowcount/internal/report"
	"terraform-provider-rowcount/internal/sqltext"
	"terraform-provider-rowcount/internal/tfmodel"
)

var errUnknownDatabase = errors.New("the settings of its database are not known until the apply")

// session is a configured provider. Terraform configures one for a plan and another for the apply.
type session struct {
	settings    tfmodel.Provider
	application string
	junit       *report.JUnit
	titles      titles
	refreshed   refreshCache
	guards      guardRegistry

	mu   sync.Mutex
	open map[string]*query.Database
}

func newSession(settings tfmodel.Provider, application string) (*session, error) {
	s := &session{settings: settings, application: application, open: map[string]*query.Database{}}
	if settings.ReportDir == "" {
		return s, nil
	}
	junit, err := report.NewJUnit(settings.ReportDir)
	if err != nil {
		return nil, fmt.Errorf("report_dir: %w", err)
	}
	s.junit = junit
	return s, nil
}

func (s *session) close() {
	if s.junit != nil {
		if err := s.junit.Flush(); err != nil {
			fmt.Fprintln(os.Stderr, "[ERROR] report not written:", err) // no call is left to answer with a diagnostic
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, db := range s.open {
		db.Close()
	}
}

// overrideReason is "" unless the override applies to the gate.
func (s *session) overrideReason(c *tfmodel.Config) string {
	return s.settings.Override.ReasonFor(c.Name, c.Guard)
}

func (s *session) overridden(c *tfmodel.Config) bool { return s.overrideReason(c) != "" }

// databaseSettings gives settings in which at least the location is known.
func (s *session) databaseSettings(key string) (tfmodel.Database, error) {
	d, listed := s.settings.Databases[key]
	switch {
	case listed && !d.LocationKnown, !listed && s.settings.MoreUnknown:
		return tfmodel.Database{}, errUnknownDatabase
	case !listed:
		return tfmodel.Database{}, fmt.Errorf("database %q is not a key of the provider's databases (%s)", key, s.databaseKeys())
	case d.URL == "" && key == "":
		return tfmodel.Database{}, fmt.Errorf("the provider has no url; set it or ROWCOUNT_URL, or set database to a key of databases (%s)", s.databaseKeys())
	}
	return d, nil
}

func (s *session) databaseKeys() string {
	named := maps.Clone(s.settings.Databases)
	delete(named, "")
	return sqltext.Listed(named)
}

func (s *session) database(key string) (*query.Database, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if db := s.open[key]; db != nil {
		return db, nil
	}
	d, err := s.databaseSettings(key)
	if err != nil {
		return nil, err
	}
	if !d.Known {
		return nil, errUnknownDatabase
	}
	d.Application = s.application
	db, err := openDatabase(d.Settings)
	if err != nil {
		return nil, err
	}
	s.open[key] = query.NewDatabase(db)
	return s.open[key], nil
}

// openDatabase drops the argument that an error points at, which is in the provider's block and not in the gate's.
func openDatabase(settings connect.Settings) (*connect.DB, error) {
	db, err := connect.Open(settings)
	if err != nil {
		return nil, errors.New(err.Error())
	}
	return db, nil
}

func (s *session) databases(c *tfmodel.Config) ([]*query.Database, error) {
	databases := make([]*query.Database, len(c.Databases))
	for i, d := range c.Databases {
		db, err := s.database(d.Key)
		if err != nil {
			return nil, d.At.Wrap(err)
		}
		databases[i] = db
	}
	return databases, nil
}
