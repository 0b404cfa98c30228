package provider

import (
	"errors"
	"slices"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/gate"
	"terraform-provider-rowcount/internal/tfmodel"
)

// location says where a database is. It holds no secret.
type location struct{ address, searchPath string }

func (l location) String() string {
	if l.searchPath == "" {
		return l.address
	}
	return l.address + " with search_path " + l.searchPath
}

// locate needs no connection, and no password or certificate, which may not be known yet.
func (s *session) locate(key string) (location, error) {
	d, err := s.databaseSettings(key)
	if err != nil {
		return location{}, err
	}
	if d.Known {
		db, err := s.database(key)
		if err != nil {
			return location{}, err
		}
		return location{db.Location(), db.SearchPath()}, nil
	}
	bare := connect.Settings{URL: d.URL}
	if d.SSH != nil {
		bare.SSH = &connect.SSH{Host: d.SSH.Host, Port: d.SSH.Port}
	}
	db, err := openDatabase(bare)
	if err != nil {
		return location{}, err
	}
	defer db.Close()
	return location{db.Location(), db.SearchPath()}, nil
}

func (s *session) locations(c *tfmodel.Config) ([]string, error) {
	var locations []string
	for _, database := range c.Databases {
		l, err := s.locate(database.Key)
		if err != nil {
			return nil, err
		}
		locations = append(locations, l.String())
	}
	return locations, nil
}

// moved reports that a gate's databases are not, or may not be, where they were when it last ran. A database that
// is gone from the provider's settings has not moved: there is no other one that the old verdict could be taken for.
func (s *session) moved(c *tfmodel.Config, private *privateState) bool {
	now, err := s.locations(c)
	if err != nil {
		return errors.Is(err, errUnknownDatabase)
	}
	return private.Locations != nil && !slices.Equal(now, private.Locations)
}

// recordLocations notes where the databases are, for a gate that will not run again while they stay there.
func (s *session) recordLocations(c *tfmodel.Config, private *privateState) {
	if c.Recheck != gate.OnChange {
		private.Locations = nil
		return
	}
	if now, err := s.locations(c); err == nil {
		private.Locations = now
	}
}
