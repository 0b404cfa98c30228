// Package sides is the source and the target of a comparison. Whatever is held for each is an array of two.
package sides

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// The indexes of the two sides.
const (
	Source = iota
	Target
)

// Names are those of the sides' blocks.
var Names = [2]string{Source: "source", Target: "target"}

// Both does the same for the source and the target at once. The first error ends the other.
func Both[T any](ctx context.Context, do func(ctx context.Context, side int) (T, error)) ([2]T, error) {
	var results [2]T
	group, ctx := errgroup.WithContext(ctx)
	for side := range results {
		group.Go(func() (err error) {
			results[side], err = do(ctx, side)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return [2]T{}, err
	}
	return results, nil
}
