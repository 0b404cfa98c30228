package connect

import (
	"bytes"
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-rowcount/internal/engine"
)

func TestTheDebugLogHoldsEachStatementAndNoSecret(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	db, err := Open(Settings{URL: "sqlite::memory:"})
	require.NoError(t, err)
	defer db.Close()

	run, bound := db.Runner(0), engine.Bound(engine.String("secret"))
	_, err = run(t.Context(), engine.Format("SELECT 'secret', /* secret */ %s", bound))
	require.NoError(t, err)
	_, err = run(t.Context(), engine.Format("SELECT json_extract('{}', %s)", bound))
	require.ErrorContains(t, err, "secret")

	assert.Regexp(t, `database=sqlite::memory: sql="SELECT '...', \?" duration=\S+ outcome=ok\n.*json_extract.* outcome=failed\n$`, log.String())
	assert.NotContains(t, log.String(), "secret")
}

func TestAnInterruptedPasswordCommandIsNotATimeOut(t *testing.T) {
	_, err := run(t.Context(), []string{"sh", "-c", "kill -TERM $$"})
	require.EqualError(t, err, "password_command was interrupted")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = run(ctx, []string{"sleep", "60"})
	require.EqualError(t, err, "password_command was interrupted")
}
