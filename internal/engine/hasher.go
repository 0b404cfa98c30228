package engine

// Hasher is a dialect whose server can hash rows, so that equal rows need not be fetched to be compared.
//
// Every Hasher writes a value as the same text, and gives the same hash of it. What matters is that one text never
// stands for two values that differ. Two texts for one value only cost time, since such rows are then fetched.
type Hasher interface {
	// CanHash is false for a server that lacks what the rest needs.
	CanHash() bool
	// HashText gives a Comparable column so that Hash writes it as below, and NULL for NULL. It gives nil for a type that has none.
	//
	//	Number      digits without trailing zeros; a float as FloatText describes
	//	Bool        1 or 0
	//	Date        2024-02-29
	//	Timestamp   2024-02-29 10:00:00.5, without trailing zeros; an Instant likewise, in UTC
	//	Time        10:00:00.5
	//	Bytes       hexadecimal in lower case
	//	the rest    the Value's Text, without the padding of char(n)
	HashText(column SQL, c Column) SQL
	// Length is that of a HashText, in bytes of UTF-8.
	Length(text SQL) SQL
	// Hash is the first 60 bits, as a number, of the SHA-256 of fields that are joined by "|". NULL is empty.
	Hash(fields []SQL) SQL
	// Sum adds hashes up exactly.
	Sum(hash SQL) SQL
}

// Digester is a Hasher that can also hash many rows as one text. That costs less than a hash of each row, but the
// same rows in another order have another digest.
type Digester interface {
	// RowText is fields joined as Hash joins them.
	RowText(fields []SQL) SQL
	// RowsDigest is an aggregate: the SHA-256, in hexadecimal, of the rows joined by "|". It needs Query.LongAggregates.
	RowsDigest(row SQL) SQL
	// MayCutRows says that a RowsDigest leaves out what is beyond some length, with no more than a warning.
	MayCutRows() bool
}

// RowPacker is a Digester that has a binary form of a row, which is quicker to write than its text.
type RowPacker interface {
	// PackedRow can stand for a RowText, between columns of the same types on the same engine.
	PackedRow(columns []SQL) SQL
}

// FloatText gives the two parts of an exact text for a double that is finite and not 0. Engines print floats each
// in their own way, so the text is "MANTISSAp" and the exponent, where the value is mantissa * 2^(exponent-56).
// Both parts are whole doubles. The exponent need only be near the binary logarithm, which ln gives alike everywhere.
// Double turns a decimal literal into a double.
func FloatText(x SQL, double func(literal string) string) (mantissa, exponent SQL) {
	exponent = Format("floor(ln(abs(%s)) * "+double("1.44")+")", x)
	mantissa = Format("%s / power("+double("2")+", %s) * "+double("72057594037927936"), x, exponent)
	return mantissa, exponent
}
