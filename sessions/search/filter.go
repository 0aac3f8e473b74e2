package search

import "perch/internal/base/match"

const gramSize = 4

// filter is a Bloom filter of a text's runs of four bytes. It takes one bit for each byte of the text.
type filter []byte

func newFilter(text []byte) filter {
	f := make(filter, len(text)/8+1)
	var gram uint32
	for _, b := range text {
		gram = gram<<8 | uint32(b)
		index, bit := f.locate(gram)
		f[index] |= bit
	}
	return f
}

func (f filter) locate(gram uint32) (index uint64, bit byte) {
	const golden = 2654435761 // Knuth's multiplicative hash
	n := uint64(gram*golden) * uint64(8*len(f)) >> 32
	return n / 8, 1 << (n % 8)
}

// mayHave is false only if the text lacks one of the terms.
func (f filter) mayHave(terms []match.Term) bool {
	for _, term := range terms {
		var gram uint32
		for i, b := range []byte(term) {
			gram = gram<<8 | uint32(b)
			if index, bit := f.locate(gram); i >= gramSize-1 && f[index]&bit == 0 {
				return false
			}
		}
	}
	return true
}
