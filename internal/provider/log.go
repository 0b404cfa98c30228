package provider

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// setUpLogging sends what any package logs with log/slog to Terraform's log, if the user asked for one.
func setUpLogging() error {
	if slices.ContainsFunc(os.Environ(), asksForLogs) {
		slog.SetDefault(slog.New(terraformLog{}))
		return nil
	}
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// The SDK writes every trace line, and leaves it to Terraform to throw them away.
	for _, logger := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_PROVIDER_ROWCOUNT"} {
		if err := os.Setenv(logger, "off"); err != nil {
			return err
		}
	}
	return nil
}

// asksForLogs takes an environment variable as NAME=VALUE.
func asksForLogs(variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	setsLevel := strings.HasPrefix(name, "TF_LOG") && !strings.HasPrefix(name, "TF_LOG_PATH")
	return setsLevel && value != "" && !strings.EqualFold(value, "off")
}

// terraformLog is a slog.Handler that writes to tflog, which finds its logger in the request's context and
// filters by level.
type terraformLog struct {
	attrs  []slog.Attr
	prefix string
}

func (terraformLog) Enabled(context.Context, slog.Level) bool { return true }

func (l terraformLog) Handle(ctx context.Context, record slog.Record) error {
	fields := map[string]any{}
	for _, a := range l.attrs {
		fields[a.Key] = a.Value.Resolve().String()
	}
	record.Attrs(func(a slog.Attr) bool {
		fields[l.prefix+a.Key] = a.Value.Resolve().String()
		return true
	})
	switch {
	case record.Level >= slog.LevelError:
		tflog.Error(ctx, record.Message, fields)
	case record.Level >= slog.LevelWarn:
		tflog.Warn(ctx, record.Message, fields)
	case record.Level >= slog.LevelInfo:
		tflog.Info(ctx, record.Message, fields)
	default:
		tflog.Debug(ctx, record.Message, fields)
	}
	return nil
}

func (l terraformLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	l.attrs = slices.Clone(l.attrs)
	for _, a := range attrs {
		l.attrs = append(l.attrs, slog.Attr{Key: l.prefix + a.Key, Value: a.Value})
	}
	return l
}

func (l terraformLog) WithGroup(name string) slog.Handler {
	l.prefix += name + "."
	return l
}
