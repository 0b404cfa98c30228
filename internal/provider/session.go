package provider

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"terraform-provider-rowcount/internal/connect"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/gate"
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
	refreshed   handover

	mu   sync.Mutex
	open map[string]*query.Database
}

// outcome is a result and the time it took.
type outcome struct {
	tfmodel.Result
	took time.Duration
}

func newSession(settings tfmodel.Provider, application string) (s *session, err error) {
	s = &session{settings: settings, application: application, open: map[string]*query.Database{}}
	if settings.ReportDir != "" {
		if s.junit, err = report.NewJUnit(settings.ReportDir); err != nil {
			return s, fmt.Errorf("report_dir: %w", err)
		}
	}
	return s, nil
}

func (s *session) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, db := range s.open {
		db.Close()
	}
}

func (s *session) overridden() bool { return s.settings.Override != "" }

func (s *session) database(key string) (*query.Database, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if db := s.open[key]; db != nil {
		return db, nil
	}
	d, listed := s.settings.Databases[key]
	keys := maps.Clone(s.settings.Databases)
	delete(keys, "")
	switch {
	case listed && !d.Known, !listed && s.settings.MoreUnknown:
		return nil, errUnknownDatabase
	case !listed:
		return nil, fmt.Errorf("database %q is not a key of the provider's databases (%s)", key, sqltext.Listed(keys))
	case d.URL == "" && key == "":
		return nil, fmt.Errorf("the provider has no url; set it or ROWCOUNT_URL, or set database to a key of databases (%s)", sqltext.Listed(keys))
	}
	d.Application = s.application
	db, err := connect.Open(d.Settings)
	if err != nil {
		return nil, errors.New(err.Error()) // without its place, which is in the provider's block
	}
	s.open[key] = query.NewDatabase(db)
	return s.open[key], nil
}

func (s *session) databases(g *tfmodel.Gate) ([]*query.Database, error) {
	databases := make([]*query.Database, len(g.Databases))
	for i, d := range g.Databases {
		var err error
		if databases[i], err = s.database(d.Key); err != nil {
			return nil, d.At.Wrap(err)
		}
	}
	return databases, nil
}

// run runs a gate once, whatever its wait block says.
func (s *session) run(ctx context.Context, g *tfmodel.Gate, baseline *decimal.Decimal) outcome {
	start := time.Now()
	databases, err := s.databases(g)
	// A state may hold arguments that this version refuses; running half of them could pass by mistake.
	if err = errors.Join(append(g.Errors, err)...); err != nil {
		return outcome{Result: tfmodel.Result{Verdict: gate.Failure(g.Name, err)}}
	}
	result := g.Run(ctx, databases, baseline)
	return outcome{result, time.Since(start)}
}

// wait runs a gate, and polls if it asks for that. Progress may be nil.
func (s *session) wait(ctx context.Context, g *tfmodel.Gate, baseline *decimal.Decimal, progress func(string)) (o outcome) {
	if g.Wait == nil {
		if o = s.run(ctx, g, baseline); progress != nil {
			progress(o.Summary)
		}
		return o
	}
	w, start := *g.Wait, time.Now()
	if s.overridden() {
		w.MaxAttempts = 1
	}
	databases, _ := s.databases(g) // run reports the error
	closeIdle := func() {
		for _, db := range databases {
			db.CloseIdle()
		}
	}
	var polls []tfmodel.Poll
	poller := gate.Poller[outcome]{
		Wait: w, Name: g.Name, Retryable: engine.Transient, BeforePause: closeIdle,
		Run: func(ctx context.Context) gate.Result[outcome] {
			latest := s.run(ctx, g, baseline)
			return gate.Result[outcome]{Verdict: latest.Verdict, Measured: latest}
		},
		AfterPoll: func(attempt int, latest gate.Result[outcome]) {
			polls = append(polls, tfmodel.Poll{RowCount: latest.Measured.RowCount, Passed: latest.Passed})
			message := fmt.Sprintf("poll %d: %s", attempt, latest.Headline())
			slog.InfoContext(ctx, message)
			if progress != nil {
				progress(message)
			}
		},
	}
	deciding := poller.Poll(ctx)
	o = deciding.Measured
	o.Verdict, o.Polls, o.took = deciding.Verdict, polls, time.Since(start)
	return o
}
