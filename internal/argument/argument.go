// Package argument ties an error to the argument that the user should look at.
package argument

import (
	"errors"
	"fmt"
)

// Path is an argument, at the top or inside a block. The zero Path is the configuration as a whole.
type Path struct {
	Block    string
	Repeated bool // the block is a list, and Index says which
	Index    int
	Name     string
}

// Named is an argument at the top.
func Named(name string) Path { return Path{Name: name} }

// Nth is one of several blocks.
func Nth(block string, index int) Path { return Path{Block: block, Repeated: true, Index: index} }

// With is an argument beside or inside p.
func (p Path) With(name string) Path {
	p.Name = name
	return p
}

type located struct {
	path Path
	error
}

func (e located) Unwrap() error { return e.error }

// Wrap places an error here, unless it has a place already.
func (p Path) Wrap(err error) error {
	if _, placed := errors.AsType[located](err); placed || err == nil {
		return err
	}
	return located{p, err}
}

// Errorf makes an error that is placed here.
func (p Path) Errorf(format string, args ...any) error {
	return located{p, fmt.Errorf(format, args...)}
}

// Of is where an error is placed.
func Of(err error) Path {
	e, _ := errors.AsType[located](err)
	return e.path
}
