package engine

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// cell is a value in a column.
type cell struct {
	Operand
	value Value
}

func typed(v Value) cell { return cell{Operand{Column: Column{Kind: v.Kind}}, v} }

func loose(declared Kind, v Value) cell {
	return cell{Operand{Column: Column{Kind: declared, Loose: true}}, v}
}

func float(bits int, s string) cell {
	return cell{Operand{Column: Column{Kind: Number, FloatBits: bits}}, Numeric(s)}
}

func padded(width int, s string) cell {
	return cell{Operand{Column: Column{Kind: Text, Padded: true, Width: width}}, String(s)}
}

func (c cell) in(t *testing.T, zone string) cell {
	t.Helper()
	var err error
	c.Zone, err = time.LoadLocation(zone)
	require.NoError(t, err)
	return c
}

func equal(a, b cell) bool {
	n := Normalizers(a.Operand, b.Operand)
	return n[0].Normal(a.value) == n[1].Normal(b.value)
}

func TestEquality(t *testing.T) {
	text := func(s string) cell { return typed(String(s)) }
	number := func(s string) cell { return typed(Numeric(s)) }
	at := func(s string) cell { return typed(PointInTime(s)) }
	of := func(k Kind, s string) cell { return typed(Value{k, s}) }
	const id = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
	null := cell{Operand{Column: Column{Kind: Text}}, Value{}}

	same := [][2]cell{
		{number("1.50"), number("1.5")}, {number("-0.0"), number("0")}, {number("1e+21"), number("1000000000000000000000")},
		{typed(Boolean(true)), number("1")}, {typed(Boolean(false)), text("F")}, {of(Bits, "0101"), number("5")}, {text("007"), number("7")},
		{float(32, "0.1"), float(64, "0.1")}, {float(32, "0.1"), float(64, "0.10000000149011612")}, {float(32, "0.1"), number("0.10")},
		{float(32, "0.1"), loose(Number, Numeric("0.10000000149011612"))},
		{loose(JSON, Int(12)), of(JSON, "12.0")}, {loose(Text, Int(12)), text("12")}, {loose(Bool, String("true")), number("1")},
		{loose(UUID, Binary([]byte("0123456789abcdef"))), of(Bytes, "0123456789abcdef")},
		{padded(4, "ab  "), text("ab")}, {padded(4, "ab"), text("ab  ")}, {null, null},
		{at("2024-02-29"), at("2024-02-29 00:00:00.000")}, {at("2024-02-29 10:00:00+02"), at("2024-02-29T08:00:00Z")},
		{at("2024-02-29 08:00:00"), at("2024-02-29 10:00:00+02:00")}, {text("2024-02-29 10:00+0200"), at("2024-02-29 08:00:00 UTC")},
		{at("2024-02-29 05:00:00").in(t, "America/New_York"), at("2024-02-29 10:00:00Z")},
		{at("2024-11-03 01:30:00").in(t, "America/New_York"), at("2024-11-03 05:30:00Z")},
		{at("2024-11-03 01:30:00").in(t, "America/New_York"), at("2024-11-03 06:30:00Z")},
		{at("2024-02-29 05:00:00").in(t, "Asia/Tokyo"), at("2024-02-29 05:00:00")},
		{loose(Timestamp, String("2024-02-29 19:00:00")).in(t, "Asia/Tokyo"), at("2024-02-29 10:00:00Z")},
		{loose(Timestamp, String("2024-02-29T10:00:00.50")), loose(Timestamp, String("2024-02-29 10:00:00.5"))},
		{loose(Timestamp, String("2024-01-01 10:00:00Z")), loose(Timestamp, String("2024-01-01 11:00:00")).in(t, "Europe/Berlin")},
		{of(Time, "10:00:00.500"), of(Time, "10:00:00.5")}, {text("10:00"), of(Time, "10:00:00.000")},
		{of(UUID, id), text(strings.ToUpper(id))}, {of(UUID, id), of(Bytes, "\xa0\xee\xbc\x99\x9c\x0b\x4e\xf8\xbb\x6d\x6b\xb9\xbd\x38\x0a\x11")},
		{of(JSON, `{"b": [1.0, 1e2], "a": "\u00e9"}`), text(`{"a":"é","b":[1,100]}`)}, {of(Bytes, "é"), text("é")},
	}
	different := [][2]cell{
		{null, text("")}, {null, text("null")}, {null, of(JSON, "null")}, {text("a"), text("A")}, {text("a"), text("a ")}, {text("1"), text("1.0")},
		{padded(4, "ab"), text("ab ")}, {text("é"), text("e\u0301")}, {number("100"), number("1")}, {number("1e-15"), number("9e-15")},
		{number("9007199254740993"), number("9007199254740992")}, {float(32, "1234567"), float(32, "1234568")},
		{float(32, "0.1"), number("0.10000000149011612")}, {float(64, "0.1"), float(64, "0.10000000149011612")},
		{float(32, "9007199000000000"), loose(Number, Numeric("9007199254740993"))},
		{typed(Boolean(true)), number("2")}, {text("true"), number("1")}, {of(Bits, "01"), of(Bits, "001")}, {text(""), number("0")},
		{loose(Null, Int(1)), loose(Null, String("1"))}, {text("2024-02-29 10:00:00"), text("2024-02-29T10:00:00")},
		{at("2024-02-29 10:00:00.000000000001"), at("2024-02-29 10:00:00")}, {at("2024-02-29 10:00:00"), at("2024-02-29 10:00:00-05")},
		{text("2024-02-30"), at("2024-03-01")}, {text("2024-02-29 BC"), at("2024-02-29")}, {text("0000-00-00"), null},
		{loose(Timestamp, String("2024-11-03 05:30:00Z")).in(t, "America/New_York"), at("2024-11-03 06:30:00Z")},
		{loose(Timestamp, String("2024-01-01 10:00:00Z")), loose(Timestamp, String("2024-01-01 10:00:00")).in(t, "Europe/Berlin")},
		{of(Time, "10:00:00"), of(Time, "10:00:10")}, {of(Bytes, "\x00\xff"), text("AP8=")}, {of(Bytes, "\x00\xff"), text("00ff")},
		{of(UUID, id), text("x" + id + "y")}, {of(JSON, "[1, 2]"), of(JSON, "[2, 1]")}, {of(JSON, `"1"`), of(JSON, "1")},
		{of(JSON, "9007199254740993"), of(JSON, "9007199254740992")}, {of(JSON, `"\ud800"`), of(JSON, `"\ud801"`)}, {of(JSON, "1"), text("1 2")},
	}
	for want, pairs := range map[bool][][2]cell{true: same, false: different} {
		for _, p := range pairs {
			assert.Equal(t, want, equal(p[0], p[1]), "%q and %q", p[0].value.Text, p[1].value.Text)
			assert.Equal(t, want, equal(p[1], p[0]), "%q and %q", p[1].value.Text, p[0].value.Text)
		}
	}
}

func TestNumbersHaveOneNormalForm(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 5000 {
		written := pick("", "-", "+") + pick("0", "00", "1", "010", "120") + pick("", ".0", ".5", ".050", ".00") + pick("", "e0", "E+2", "e-1", "e-7")
		normal, ok := normalNumber(written)
		require.True(t, ok, written)
		require.Equal(t, decimal.RequireFromString(written).String(), normal.Text, written)
	}
	long, _ := normalNumber("1" + strings.Repeat("0", 500))
	short, _ := normalNumber("1e500")
	assert.Equal(t, long, short)
	for _, other := range []string{"", "-", ".", "1e", "1x2", "0x10", "1 ", "1,5", "NaN", "1e99999999999"} {
		_, ok := normalNumber(other)
		assert.False(t, ok, other)
	}
}

func TestKeysGiveTheirValuesBack(t *testing.T) {
	values := []Value{{}, String(""), String(strings.Repeat("x", 300)), Int(7)}
	var key []byte
	for _, v := range values {
		key = AppendKey(key, v)
	}
	rest := string(key)
	for i, want := range values {
		var got Value
		got, rest = CutKey(rest)
		assert.Equal(t, want, got, strconv.Itoa(i))
	}
	assert.Empty(t, rest)
}
