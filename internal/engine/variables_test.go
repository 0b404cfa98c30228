package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/engine"
	"terraform-provider-rowcount/internal/engine/postgres"
	"terraform-provider-rowcount/internal/sqltext"
)

func TestVariablesStayValues(t *testing.T) {
	hostile := engine.String(`x"; drop table t`)
	variables := engine.Variables{"ids": {engine.Int(1), {}, engine.Int(3)}, "text": {hostile}}
	text, err := sqltext.ParseCondition(postgres.Driver{}.Languages()[0], `:"text" in (:ids) or ':ids' = :text::text`)
	require.NoError(t, err)
	sql, err := variables.Bind(text)
	require.NoError(t, err)
	assert.Equal(t, []engine.Value{engine.Int(1), engine.Int(3), hostile}, sql.Values())

	untouched, err := engine.Variables(nil).Bind(text)
	require.NoError(t, err)
	assert.Equal(t, engine.Raw(text.String()), untouched)
}
