package engine

import (
	"strings"
	"time"
)

// PointInTime reads a date, or a timestamp with or without a zone, as engines write them in the ISO style. What
// the calendar does not have, such as MySQL's zero date or PostgreSQL's infinity, is text.
func PointInTime(s string) Value {
	p, ok := parsePoint(s)
	switch {
	case !ok:
		return String(s)
	case p.zoned:
		return Value{Instant, p.format("Z")}
	case len(s) == len(time.DateOnly):
		return Value{Date, s}
	}
	return Value{Timestamp, p.format("")}
}

// point is a point in time. The fraction of its second is kept as digits, since Trino has more than Go does.
type point struct {
	clock    time.Time // in UTC if zoned; else the wall clock, held as if it were UTC
	fraction string    // with its dot, and without trailing zeros
	zoned    bool
}

const secondsLayout = "2006-01-02T15:04:05"

func (p point) format(suffix string) string {
	var buffer [48]byte
	text := p.clock.AppendFormat(buffer[:0], time.RFC3339)[:len(secondsLayout)] // Go has a fast path for this layout
	return string(append(append(text, p.fraction...), suffix...))
}

// parsePoint reads YYYY-MM-DD, then perhaps a T or a space and a time of day, then perhaps a zone.
func parsePoint(s string) (point, bool) {
	const dateLength = len(time.DateOnly)
	if len(s) < dateLength || s[4] != '-' || s[7] != '-' {
		return point{}, false
	}
	century, year, month, day := twoDigits(s), twoDigits(s[2:]), twoDigits(s[5:]), twoDigits(s[8:])
	clock := time.Date(100*century+year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if min(century, year) < 0 || month < 1 || month > 12 || clock.Day() != day {
		return point{}, false
	}
	p := point{clock: clock}
	if rest := s[dateLength:]; rest != "" {
		t, ok := parseTimeOfDay(rest[1:])
		if !ok || (rest[0] != 'T' && rest[0] != ' ') {
			return point{}, false
		}
		offset, ok := parseZone(t.rest)
		if !ok {
			return point{}, false
		}
		p = point{clock: clock.Add(t.sinceMidnight - offset), fraction: t.fraction, zoned: t.rest != ""}
	}
	return p, p.inRange()
}

func (p point) inRange() bool {
	year := p.clock.Year()
	return year >= 1 && year <= 9999
}

type timeOfDay struct {
	sinceMidnight time.Duration
	fraction      string
	rest          string // what follows it
}

// parseTimeOfDay reads HH:MM, HH:MM:SS or HH:MM:SS.F at the start of s.
func parseTimeOfDay(s string) (timeOfDay, bool) {
	if len(s) < 5 || s[2] != ':' {
		return timeOfDay{}, false
	}
	hour, minute, second := twoDigits(s), twoDigits(s[3:]), 0
	t := timeOfDay{rest: s[5:]}
	if seconds, found := strings.CutPrefix(t.rest, ":"); found && len(seconds) >= 2 {
		second = twoDigits(seconds)
		t.fraction, t.rest = cutFraction(seconds[2:])
	}
	t.sinceMidnight = time.Duration((hour*60+minute)*60+second) * time.Second
	return t, min(hour, minute, second) >= 0 && hour < 24 && minute < 60 && second < 60
}

// cutFraction takes the fraction of a second off the start of s, and drops its trailing zeros.
func cutFraction(s string) (fraction, rest string) {
	if !strings.HasPrefix(s, ".") {
		return "", s
	}
	digits, rest := cutDigits(s[1:])
	return strings.TrimSuffix(strings.TrimRight(s[:1+len(digits)], "0"), "."), rest
}

// parseZone reads nothing, Z, UTC, or an offset such as +02, -0330 or +05:53:28.
func parseZone(s string) (time.Duration, bool) {
	s = strings.TrimPrefix(s, " ")
	if s == "" || s == "Z" || s == "UTC" {
		return 0, true
	}
	if s[0] != '+' && s[0] != '-' {
		return 0, false
	}
	var offset time.Duration
	rest := s[1:]
	for unit := time.Hour; unit >= time.Second; unit /= 60 {
		n := twoDigits(rest)
		if n < 0 || n > 59 {
			return 0, false
		}
		offset += time.Duration(n) * unit
		rest = strings.TrimPrefix(rest[2:], ":")
		if rest == "" {
			break
		}
	}
	if s[0] == '-' {
		offset = -offset
	}
	return offset, rest == ""
}

// twoDigits is the number at the start of s, or -1.
func twoDigits(s string) int {
	if len(s) < 2 || s[0]-'0' > 9 || s[1]-'0' > 9 {
		return -1
	}
	return int(s[0]-'0')*10 + int(s[1]-'0')
}

// asWallClock gives what a clock in the zone shows at this point.
func (p point) asWallClock(zone *time.Location) point {
	if !p.zoned {
		return p
	}
	_, offset := p.clock.In(zone).Zone()
	return point{clock: p.clock.Add(time.Duration(offset) * time.Second), fraction: p.fraction}
}

// asInstant takes a point without a zone to be in the given one.
func (p point) asInstant(zone *time.Location) point {
	if p.zoned {
		return p
	}
	year, month, day := p.clock.Date()
	hour, minute, second := p.clock.Clock()
	return point{clock: time.Date(year, month, day, hour, minute, second, 0, zone).UTC(), fraction: p.fraction, zoned: true}
}

// normalTime writes a time of day with its seconds, and without trailing zeros. MySQL's may be any length of time.
func normalTime(s string) string {
	if t, ok := parseTimeOfDay(s); ok && len(s) == len("15:04") && t.rest == "" {
		return s + ":00"
	}
	dot := strings.IndexByte(s, '.')
	if dot < 0 || strings.Count(s[:dot], ":") != 2 {
		return s
	}
	fraction, rest := cutFraction(s[dot:])
	return s[:dot] + fraction + rest
}
