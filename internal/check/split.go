package check

import (
	"context"
	"strconv"

	"terraform-provider-rowcount/internal/argument"
	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/query"
)

// noBranch is the index of a row that no branch takes.
const noBranch = -1

// branchIndex is an expression for the index of a row's branch.
func (s *Spec) branchIndex(r *query.Relation) (engine.SQL, error) {
	var cases []engine.SQL
	rest := noBranch
	for i, b := range s.Split {
		if b.Where == "" {
			rest = i
			break
		}
		condition, err := r.Condition(b.Where, argument.Nth("split", i).With("where"))
		if err != nil {
			return nil, err
		}
		cases = append(cases, engine.Format("WHEN %s THEN "+strconv.Itoa(i), condition))
	}
	if cases == nil {
		cases = append(cases, engine.Raw("WHEN 1 = 0 THEN 0")) // CASE needs a WHEN
	}
	return engine.Format("CASE %s ELSE "+strconv.Itoa(rest)+" END", engine.Join(cases, " ")), nil
}

func (s *Spec) countBranches(ctx context.Context, r *query.Relation) (Outcome, error) {
	index, err := s.branchIndex(r)
	if err != nil {
		return Outcome{}, err
	}
	// By position: to the server, the same expression with other placeholders is another one.
	grouping := query.Grouping{Keys: []engine.SQL{index}, By: []engine.SQL{engine.Raw("1")}, Cap: query.MaxRows(len(s.Split)+1, "branches")}
	groups, err := r.Groups(ctx, grouping)
	if err != nil {
		return Outcome{}, err
	}
	branches := make([]BranchCount, len(s.Split))
	for _, g := range groups.List {
		branch, err := query.AsCount(g.Key[0])
		if err != nil {
			return Outcome{}, err
		}
		if branch != noBranch {
			branches[branch].Count = g.Count
		}
	}
	return Outcome{RowCount: &groups.Rows, Branches: branches}, nil
}

// branchesOf sorts rows that end in their branch's index into n branches.
func branchesOf(rows [][]engine.Value, n int) ([]BranchCount, error) {
	branches := make([]BranchCount, n)
	for i, row := range rows {
		branch, err := query.AsCount(row[len(row)-1])
		if err != nil {
			return nil, err
		}
		if branch != noBranch {
			branches[branch].Count++
			branches[branch].Rows = append(branches[branch].Rows, i)
		}
	}
	return branches, nil
}
