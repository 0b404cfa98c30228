package contents

import (
	"context"
	"slices"
	"time"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sides"
)

// probeBytes ends a probe of long rows early.
const probeBytes = 512 << 10

// probe is the first rows of both sides.
type probe struct {
	rows [2][][]engine.Value
	// whole says that neither side has more.
	whole bool
	// took is the time of the slower side.
	took time.Duration
}

// probe tries a slow one again, since a new connection or a busy moment may have been the cause.
func (j *job) probe(ctx context.Context) (probe, error) {
	first, err := j.probeOnce(ctx)
	if err != nil || first.whole || first.took < j.tuning.SlowProbe {
		return first, err
	}
	return j.probeOnce(ctx)
}

func (j *job) probeOnce(ctx context.Context) (probe, error) {
	var p probe
	start := time.Now()
	whole, err := sides.Both(ctx, func(ctx context.Context, side int) (bool, error) {
		selection := j.selection(side)
		selection.Limit = int64(j.tuning.ProbeRows) + 1
		size := 0
		for row, err := range j.Sides[side].Rows.Rows(selection).All(ctx) {
			if err != nil {
				return false, j.Sides[side].Explain(err)
			}
			for _, v := range row {
				size += len(v.Text) + 1
			}
			if size > probeBytes {
				return false, nil
			}
			p.rows[side] = append(p.rows[side], slices.Clone(row))
		}
		return len(p.rows[side]) <= j.tuning.ProbeRows, nil
	})
	switch {
	case err != nil:
		return probe{}, err
	case !whole[sides.Source] || !whole[sides.Target]:
		return probe{took: time.Since(start)}, nil
	}
	p.whole = true
	return p, nil
}

func (p probe) feed(_ context.Context, side int, take func([]engine.Value) error) error {
	for _, row := range p.rows[side] {
		if err := take(row); err != nil {
			return err
		}
	}
	return nil
}
