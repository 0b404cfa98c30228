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
	case len(s) == len(time.DateOnly):
		return Value{Date, s}
	}
	return p.value()
}

// point is a point in time. It is held as text, because most are only passed on, millions of times, and because
// Trino has more digits in a second than Go does.
type point struct {
	date     string // 2024-02-29
	clock    string // 10:00:00
	fraction string // with its dot, and without trailing zeros
	zoned    bool   // it is an instant, in UTC
}

func (p point) value() Value {
	if p.zoned {
		return Value{Instant, p.date + "T" + p.clock + p.fraction + "Z"}
	}
	return Value{Timestamp, p.date + "T" + p.clock + p.fraction}
}

// in gives the point as a wall clock of the zone would.
func (p point) in(zone *time.Location) time.Time {
	return time.Date(100*twoDigits(p.date)+twoDigits(p.date[2:]), time.Month(twoDigits(p.date[5:])), twoDigits(p.date[8:]),
		twoDigits(p.clock), twoDigits(p.clock[3:]), twoDigits(p.clock[6:]), 0, zone)
}

// movedTo has the date and the clock of t. It is false beyond the years that have four digits.
func (p point) movedTo(t time.Time, zoned bool) (point, bool) {
	if t.Year() < 1 || t.Year() > 9999 {
		return point{}, false
	}
	date, rest, _ := strings.Cut(t.Format(time.RFC3339), "T") // Go has a fast path for this layout
	return point{date, rest[:len(time.TimeOnly)], p.fraction, zoned}, true
}

// parsePoint reads YYYY-MM-DD, then perhaps a T or a space and a time of day, then perhaps a zone.
func parsePoint(s string) (point, bool) {
	const dateLength = len(time.DateOnly)
	if len(s) < dateLength {
		return point{}, false
	}
	p := point{date: s[:dateLength], clock: "00:00:00"}
	rest := s[dateLength:]
	switch {
	case !p.hasValidDate():
		return point{}, false
	case rest == "":
		return p, true
	case rest[0] != 'T' && rest[0] != ' ':
		return point{}, false
	}
	p.clock, rest = cutClock(rest[1:])
	p.fraction, rest = cutFraction(rest)
	p.zoned = rest != ""
	offset, ok := parseZone(rest)
	switch {
	case !ok || p.clock == "":
		return point{}, false
	case offset == 0:
		return p, true
	}
	return p.movedTo(p.in(time.UTC).Add(-offset), true)
}

func (p point) hasValidDate() bool {
	century, year, month, day := twoDigits(p.date), twoDigits(p.date[2:]), twoDigits(p.date[5:]), twoDigits(p.date[8:])
	if p.date[4] != '-' || p.date[7] != '-' || min(century, year) < 0 || century+year == 0 || month < 1 || month > 12 || day < 1 {
		return false
	}
	const daysOfEveryMonth = 28
	return day <= daysOfEveryMonth || p.in(time.UTC).Day() == day
}

// cutClock takes HH:MM:SS, or HH:MM, off the start of s, and gives it with its seconds. It is "" if there is none.
func cutClock(s string) (clock, rest string) {
	isBelow := func(i, limit int) bool { return len(s) >= i+2 && twoDigits(s[i:]) >= 0 && twoDigits(s[i:]) < limit }
	switch {
	case !isBelow(0, 24) || !isBelow(3, 60) || s[2] != ':':
		return "", s
	case isBelow(6, 60) && s[5] == ':':
		return s[:8], s[8:]
	case strings.HasPrefix(s[5:], "."): // a fraction of a minute
		return "", s
	}
	return s[:5] + ":00", s[5:]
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

// normalTime writes a time of day with its seconds, and without trailing zeros. MySQL's may be any length of time.
func normalTime(s string) string {
	if clock, rest := cutClock(s); clock != "" && rest == "" {
		return clock
	}
	dot := strings.IndexByte(s, '.')
	if dot < 0 || strings.Count(s[:dot], ":") != 2 {
		return s
	}
	fraction, rest := cutFraction(s[dot:])
	return s[:dot] + fraction + rest
}
