package cli

import (
	"io"
	"log/slog"
)

type logFormat string

const (
	textLogs logFormat = "text"
	jsonLogs logFormat = "json"
)

func newLogger(out io.Writer, format logFormat, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if format == jsonLogs {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}
