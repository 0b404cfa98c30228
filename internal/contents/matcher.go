package contents

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"sync"

	"terraform-provider-rowcount/internal/sides"
)

// matcher cancels the rows of one side against equal rows of the other, in whatever order they come.
//
// A row waits in memory until its match arrives. If too many wait, the matcher narrows its focus: each key has a
// random position, and only rows in a range of positions are still held. Each other row only adds its SHA-256 to one
// of many sums, from which its match takes it away again. At the end of a pass the focus has been judged exactly,
// and all the rest is equal if every sum is 0. If not, further passes over the same rows move the focus on, and hold
// only the rows of sums that are not 0.
type matcher struct {
	layout      layout
	memoryBytes int
	seed        maphash.Seed
	salt        string

	mu sync.Mutex
	// waiting has, for each row, how many more of it the source has given than the target.
	waiting      map[string]int64
	waitingBytes int
	// The focus is the positions from first to last. Those before it have been judged.
	first, last uint64
	// sums is nil while everything fits in memory.
	sums   []uint64
	passes int
	done   bool
	salted []byte // a buffer
}

const (
	// rowOverhead is about what the map takes for a row, beyond its text.
	rowOverhead = 64
	// memoryPerSum lets the sums take a quarter as much again as the rows.
	memoryPerSum = 32
	// rowBits are the part of a position that comes from the whole row. They let the focus cut through one key, if
	// that has more differing rows than fit in memory.
	rowBits = 1<<24 - 1
)

func newMatcher(l layout, memoryBytes int) *matcher {
	return &matcher{layout: l, memoryBytes: memoryBytes, seed: maphash.MakeSeed(), salt: rand.Text(), waiting: map[string]int64{}, last: math.MaxUint64}
}

// add is safe for concurrent use.
func (m *matcher) add(side int, b *batch) {
	weight := int64(1)
	if side == sides.Target {
		weight = -1
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range b.rows {
		row := b.buffer[s.start:s.end]
		inFocus := m.sums == nil || m.isInFocus(b.buffer[s.start:s.keyEnd], row)
		switch {
		case m.passes == 0 && !inFocus:
			m.addToSum(row, weight)
		case m.passes == 0, inFocus && m.mayDiffer(row):
			m.hold(row, weight)
		}
	}
	if m.waitingBytes > m.memoryBytes {
		m.narrow()
	}
}

func (m *matcher) hold(row []byte, weight int64) {
	switch balance := m.waiting[string(row)]; {
	case balance == 0:
		m.waiting[string(row)] = weight
		m.waitingBytes += len(row) + rowOverhead
	case balance+weight == 0:
		delete(m.waiting, string(row))
		m.waitingBytes -= len(row) + rowOverhead
	default:
		m.waiting[string(row)] = balance + weight
	}
}

func (m *matcher) position(key, row []byte) uint64 {
	return maphash.Bytes(m.seed, key)&^rowBits | maphash.Bytes(m.seed, row)&rowBits
}

func (m *matcher) isInFocus(key, row []byte) bool {
	position := m.position(key, row)
	return m.first <= position && position <= m.last
}

// hash gives the index of a row's sum, and what it adds to that. The salt keeps data from being made to cancel out.
func (m *matcher) hash(row []byte) (index int, amount uint64) {
	m.salted = append(append(m.salted[:0], m.salt...), row...)
	digest := sha256.Sum256(m.salted)
	return int(binary.BigEndian.Uint64(digest[:]) % uint64(len(m.sums))), binary.BigEndian.Uint64(digest[8:]) | 1
}

func (m *matcher) addToSum(row []byte, weight int64) {
	index, amount := m.hash(row)
	m.sums[index] += amount * uint64(weight)
}

func (m *matcher) mayDiffer(row []byte) bool {
	index, _ := m.hash(row)
	return m.sums[index] != 0
}

// narrow lets go of about half the waiting rows.
func (m *matcher) narrow() {
	if m.sums == nil {
		m.sums = make([]uint64, max(m.memoryBytes/memoryPerSum, 1))
	}
	var buffer []byte
	positionOf := func(row string) uint64 {
		buffer = append(buffer[:0], row...)
		return m.position(buffer[:len(m.layout.keyOf(row))], buffer)
	}
	positions := make([]uint64, 0, len(m.waiting))
	for row := range m.waiting {
		positions = append(positions, positionOf(row))
	}
	slices.Sort(positions)
	median := positions[(len(positions)-1)/2]
	// The rows of one key stay together if they can, or a changed row would count as missing and extra.
	end := median | rowBits
	if end >= positions[len(positions)-1] && len(positions) > fewRows {
		end = median
	}
	m.last = min(m.last, end)
	maps.DeleteFunc(m.waiting, func(row string, balance int64) bool {
		if positionOf(row) <= m.last {
			return false
		}
		if m.passes == 0 {
			m.addToSum(buffer, balance)
		}
		m.waitingBytes -= len(row) + rowOverhead
		return true
	})
}

// fewRows of one key are held even beyond the memory.
const fewRows = 16

// leftover is a row that one side has more often than the other: the source if the balance is above 0.
type leftover struct {
	row     string
	balance int64
}

// endPass gives the differences in the focus, with the rows of each key next to each other.
func (m *matcher) endPass() []leftover {
	leftovers := make([]leftover, 0, len(m.waiting))
	for _, row := range slices.Sorted(maps.Keys(m.waiting)) {
		leftovers = append(leftovers, leftover{row, m.waiting[row]})
	}
	m.passes++
	m.done = m.last == math.MaxUint64 || !slices.ContainsFunc(m.sums, func(sum uint64) bool { return sum != 0 })
	m.first, m.last = m.last+1, math.MaxUint64
	m.waiting, m.waitingBytes = map[string]int64{}, 0
	return leftovers
}
