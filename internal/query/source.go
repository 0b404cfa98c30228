package query

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/catalog"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/sqltext"
)

// Source is a table or a query, and a condition on its rows, as the user wrote them.
type Source struct {
	Table catalog.Name
	SQL   string
	Where string
}

// Bound is a user's query or condition, checked, with the variables put in.
type Bound struct {
	Text sqltext.Text
	SQL  engine.SQL
}

// BindQuery checks that sql is one query that only reads.
func BindQuery(language sqltext.Language, sql string, variables engine.Variables) (Bound, error) {
	at := argument.Named("sql")
	text, err := sqltext.ParseQuery(language, sql)
	if err != nil {
		return Bound{}, at.Errorf("sql must be one query: %w", err)
	}
	if quirk, ok := language.(engine.SubqueryQuirk); ok {
		text = text.WithoutHints(quirk.OutermostHints())
	}
	bound, err := variables.Bind(text)
	if err != nil {
		return Bound{}, at.Wrap(err)
	}
	return Bound{text, bound}, nil
}

// BindCondition checks that an argument is one condition. Its SQL is in parentheses.
func BindCondition(language sqltext.Language, condition string, variables engine.Variables, at argument.Path) (Bound, error) {
	text, err := sqltext.ParseCondition(language, condition)
	if err != nil {
		return Bound{}, at.Errorf("%s must be one condition: %w", at.Name, err)
	}
	bound, err := variables.Bind(text)
	if err != nil {
		return Bound{}, at.Wrap(err)
	}
	return Bound{text, engine.Format("(%s)", bound)}, nil
}

// Ask puts a question about a source. The question may be put again, so it must have no other effect.
func Ask[Answer any](ctx context.Context, db *Database, source Source, options Options, question func(*Relation) (Answer, error)) (Answer, error) {
	var none Answer
	r, err := db.relation(ctx, source, options)
	for err == nil {
		answer, questionErr := question(r)
		if questionErr == nil {
			return answer, nil
		}
		r, err = r.resolve(ctx, questionErr)
	}
	return none, err
}

// Table is the relation of a table that has been looked up already.
func (db *Database) Table(dialect engine.Dialect, table engine.Table, options Options) *Relation {
	return &Relation{session: session{Options: options, db: db.DB, dialect: dialect}, scans: db.scans, path: table.Path(), table: &table}
}

func (db *Database) relation(ctx context.Context, source Source, options Options) (*Relation, error) {
	dialect, err := db.Dialect(ctx)
	if err != nil {
		return nil, argument.Named("database").Wrap(err)
	}
	r := &Relation{session: session{Options: options, db: db.DB, dialect: dialect}, scans: db.scans, written: source.Table}
	if source.SQL == "" {
		r.path = source.Table.Readings(dialect)[0]
	} else {
		r.query, err = BindQuery(dialect, source.SQL, options.Variables)
		if err != nil {
			return nil, err
		}
		r.standalone = r.query.Text.IsListing()
	}
	if source.Where != "" {
		where, err := r.Condition(source.Where, argument.Named("where"))
		if err != nil {
			return nil, err
		}
		r = r.Where(where)
	}
	// The server would cut such a name short, and might find another table.
	if slices.ContainsFunc(r.path, func(name string) bool { return !dialect.NameFits(name) }) {
		return r.LookedUp(ctx)
	}
	return r, nil
}

// Other is another table of the same database, with its name as it is written.
func (r *Relation) Other(ctx context.Context, name catalog.Name) (*Relation, error) {
	return (&Database{r.db, r.scans}).relation(ctx, Source{Table: name}, r.Options)
}

// resolve gives a relation on which the question may succeed, or else the error to report. Each remedy is tried once.
func (r *Relation) resolve(ctx context.Context, err error) (*Relation, error) {
	if !IsFromServer(err) {
		return nil, err
	}
	switch fault := engine.FaultOf(err); {
	case (fault == engine.MissingTable || fault == engine.HiddenTable) && r.isTable() && r.table == nil:
		return r.withOtherSpelling(ctx, err)
	case fault == engine.MissingColumn && r.columns == nil:
		if described, describeErr := r.Described(ctx); describeErr == nil {
			return described, nil
		}
	case fault == engine.DuplicateColumn && !r.isTable() && r.columnAliases == nil && !r.standalone:
		return r.withColumnAliases(ctx)
	}
	return nil, err
}

// withOtherSpelling looks up a table that the server did not find as it was written.
func (r *Relation) withOtherSpelling(ctx context.Context, serverErr error) (*Relation, error) {
	found, err := r.LookedUp(ctx)
	switch {
	case err != nil && engine.FaultOf(serverErr) == engine.HiddenTable:
		return nil, fmt.Errorf("%w; as far as this user can see, %s", serverErr, err.Error())
	case err != nil:
		return nil, err
	case slices.Equal(r.path, found.path[max(0, len(found.path)-len(r.path)):]):
		return nil, serverErr // it is some other table that is missing
	}
	return found, nil
}

// LookedUp has the table's name as the catalog spells it.
func (r *Relation) LookedUp(ctx context.Context) (*Relation, error) {
	if r.table != nil {
		return r, nil
	}
	table, err := r.Catalog().Table(ctx, r.written)
	if err != nil {
		return nil, argument.Named("table").Wrap(err)
	}
	found := *r
	found.path, found.table = table.Path(), &table
	return &found, nil
}

// Catalog looks names up in the relation's database.
func (r *Relation) Catalog() *catalog.Catalog { return catalog.New(r.dialect, r.db.Runner(r.Timeout)) }
