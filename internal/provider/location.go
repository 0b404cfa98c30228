package provider

import (
	"errors"

	"terraform-provider-rowcount/internal/connect"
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
	db, err := connect.Open(bare)
	if err != nil {
		return location{}, errors.New(err.Error()) // without its place, which is in the provider's block
	}
	defer db.Close()
	return location{db.Location(), db.SearchPath()}, nil
}
