package engine

import (
	"cmp"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

// Operand is one of two columns whose values are compared.
type Operand struct {
	Column
	// Zone is the one that its timestamps without a zone are in. Nil is UTC.
	Zone *time.Location
}

// Normalizer is the one definition of equality. Each of two compared columns has a Normalizer, and two values mean
// the same exactly when their normal forms are ==. So normal forms can be map keys, and can be hashed.
//
// The zero Normalizer leaves text as it is.
type Normalizer struct {
	// readAs is the kind that text is read as.
	readAs Kind
	// zone turns instants into wall clocks if readAs is Timestamp, and wall clocks into instants if it is Instant.
	zone *time.Location
	// padded drops trailing spaces; otherWidth does so only for text of that many characters.
	padded     bool
	otherWidth int
	// againstReal says that the other column holds 32-bit floats, which equal the doubles that they widen to.
	againstReal bool
	// numbersAs is Text or JSON for a Loose column that turns such a value into a number when it looks like one.
	numbersAs Kind
}

// Normalizers gives one for each of two columns.
func Normalizers(a, b Operand) [2]Normalizer {
	return [2]Normalizer{newNormalizer(a, b), newNormalizer(b, a)}
}

func newNormalizer(own, other Operand) Normalizer {
	n := Normalizer{
		readAs:      kindToReadAs(own.Column, other.Column),
		padded:      own.Padded,
		otherWidth:  other.Width,
		againstReal: other.FloatBits == 32 && (own.FloatBits == 64 || own.Loose),
	}
	if own.Loose && (n.readAs == JSON || n.readAs == Text && !other.Loose) {
		n.numbersAs = n.readAs
	}
	if !n.readAs.IsPointInTime() {
		return n
	}
	// A column that can only hold wall clocks cannot tell the two passes through a repeated hour apart. Instants
	// are therefore turned into its wall clock, and not the other way round.
	switch {
	case own.holdsWallClocks():
		n.readAs, n.zone = Timestamp, own.zone()
	case other.holdsWallClocks():
		n.readAs, n.zone = Timestamp, other.zone()
	case own.Kind == Instant || other.Kind == Instant || own.zone().String() != other.zone().String():
		n.readAs, n.zone = Instant, own.zone()
	default:
		n.readAs, n.zone = Timestamp, own.zone()
	}
	return n
}

func (o Operand) zone() *time.Location { return cmp.Or(o.Zone, time.UTC) }

// InUTC reports that its timestamps without a zone are in UTC.
func (o Operand) InUTC() bool { return o.zone() == time.UTC }

func (c Column) isTyped() bool { return c.Kind != Null && c.Kind != Text }

func (c Column) holdsWallClocks() bool { return !c.Loose && (c.Kind == Date || c.Kind == Timestamp) }

func kindToReadAs(own, other Column) Kind {
	switch {
	case own.Kind == Bytes && other.Kind == UUID, own.Kind == UUID && other.Kind == Bytes:
		return UUID
	case own.Kind == Bool && other.Kind == Number:
		return Bool
	case own.Kind == Bits && (other.Kind == Number || other.Kind == Bool):
		return Number
	case !own.isTyped(), own.Loose && !other.Loose && other.isTyped():
		return other.Kind
	}
	return own.Kind
}

// Normal gives the normal form of a value. Text that does not read as the other column's type stays text.
func (n Normalizer) Normal(v Value) Value {
	switch v.Kind {
	case Text:
		return n.read(n.unpadded(v.Text))
	case Bool:
		if v.Text == "true" {
			return Value{Number, "1"}
		}
		return Value{Number, "0"}
	case Number:
		return n.normalNumber(v)
	case Timestamp, Instant, Date:
		return n.normalPoint(v)
	case Time, JSON:
		return Normalizer{readAs: v.Kind}.read(v.Text)
	case Bits:
		if number, ok := new(big.Int).SetString(v.Text, 2); ok && n.readAs == Number {
			return Value{Number, number.String()}
		}
	case Bytes:
		if n.readAs == UUID && len(v.Text) == len(uuid.Nil) {
			return Value{UUID, uuid.UUID([]byte(v.Text)).String()}
		}
	case Null, UUID:
	}
	return v
}

func (n Normalizer) normalNumber(v Value) Value {
	normal, ok := normalNumber(v.Text)
	switch {
	case !ok:
		return v
	case n.againstReal:
		return narrowed(normal)
	case n.numbersAs != Null:
		normal.Kind = n.numbersAs
	}
	return normal
}

func (n Normalizer) unpadded(s string) string {
	if strings.HasSuffix(s, " ") && (n.padded || utf8.RuneCountInString(s) == n.otherWidth) {
		return strings.TrimRight(s, " ")
	}
	return s
}

var booleanWords = map[string]Value{"true": Int(1), "t": Int(1), "false": Int(0), "f": Int(0)}

// read reads text as the kind that it is compared with.
func (n Normalizer) read(s string) Value {
	switch n.readAs {
	case Bool, Number:
		if v, ok := normalNumber(s); ok {
			return v
		}
		if v, ok := booleanWords[strings.ToLower(s)]; ok && n.readAs == Bool {
			return v
		}
	case Timestamp, Instant, Date:
		return n.normalPoint(PointInTime(s))
	case Time:
		return Value{Time, normalTime(s)}
	case JSON:
		if normal, ok := normalJSON(s); ok {
			return Value{JSON, normal}
		}
	case UUID:
		if v, ok := normalUUID(s); ok {
			return v
		}
	case Bytes, Bits:
		return Value{n.readAs, s}
	case Null, Text:
	}
	return Value{Text, s}
}

// normalUUID reads a UUID with or without its dashes, in any letter case.
func normalUUID(s string) (Value, bool) {
	const withDashes = 36
	switch {
	case uuid.Validate(s) != nil:
		return Value{}, false
	case len(s) == withDashes:
		return Value{UUID, strings.ToLower(s)}, true
	}
	return Value{UUID, uuid.MustParse(s).String()}, true
}

// normalPoint writes midnight on a wall clock as its date.
func (n Normalizer) normalPoint(v Value) Value {
	toWallClock := v.Kind == Instant && n.readAs == Timestamp
	toInstant := (v.Kind == Date || v.Kind == Timestamp) && n.readAs == Instant
	if toWallClock || toInstant {
		v = n.converted(v)
	}
	if day, midnight := strings.CutSuffix(v.Text, "T00:00:00"); midnight && v.Kind == Timestamp {
		return Value{Date, day}
	}
	return v
}

// converted turns a wall clock into an instant, or the reverse.
func (n Normalizer) converted(v Value) Value {
	p, ok := parsePoint(v.Text)
	switch {
	case !ok:
	case n.zone == time.UTC:
		p.zoned = !p.zoned
	case p.zoned:
		p, ok = p.movedTo(p.in(time.UTC).In(n.zone), false)
	default:
		p, ok = p.movedTo(p.in(n.zone).UTC(), true)
	}
	if !ok {
		return v
	}
	return p.value()
}
