package search

import "perch/internal/base/match"

// filter is a Bloom filter of a text's runs of three and of four bytes. It takes one bit for each byte of the text.
type filter []byte

const lastThree = 1<<24 - 1

func newFilter(text []byte) filter {
	f := make(filter, len(text)/8+1)
	var run uint32
	for _, b := range text {
		run = run<<8 | uint32(b)
		f.add(run)
		f.add(run & lastThree)
	}
	return f
}

func (f filter) bit(run uint32) uint64 {
	const golden = 2654435761 // Knuth's multiplicative hash
	return uint64(run*golden) * uint64(8*len(f)) >> 32
}

func (f filter) add(run uint32) {
	n := f.bit(run)
	f[n/8] |= 1 << (n % 8)
}

func (f filter) has(run uint32) bool {
	n := f.bit(run)
	return f[n/8]&(1<<(n%8)) != 0
}

// mayHave is false only if the text lacks one of the terms.
func (f filter) mayHave(terms []match.Term) bool {
	for _, term := range terms {
		var run uint32
		for i, b := range []byte(term) {
			run = run<<8 | uint32(b)
			if i >= 2 && !f.has(run&lastThree) || i >= 3 && !f.has(run) {
				return false
			}
		}
	}
	return true
}
