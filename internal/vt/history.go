package vt

const (
	blockLines = 128
	// lineBudget bounds the average size of a packed line, in bytes. A new true
	// colour in every one of 200 columns fits; a new link in each does not.
	lineBudget = 2048
	minBudget  = 1 << 20
)

// block holds consecutive packed lines in one allocation.
type block struct {
	data []byte
	ends [blockLines]uint32
}

// history is the scrollback: the lines numbered from first up to end.
type history struct {
	blocks     []*block // blocks[0] starts at line base
	spare      *block   // the last one retired, so that steady output allocates nothing
	base       int
	first, end int
	size       int // bytes in those lines
	limit      int // lines
}

// locate returns the block of line n and where in it the line starts.
func (h *history) locate(n int) (b *block, slot uint, start uint32) {
	i := uint(n - h.base)
	b, slot = h.blocks[i/blockLines], i%blockLines
	if slot > 0 {
		start = b.ends[slot-1]
	}
	return b, slot, start
}

func (h *history) line(n int) packed {
	b, slot, start := h.locate(n)
	return b.data[start:b.ends[slot]]
}

func (h *history) push(r *row, tb *tables) {
	b := h.open()
	h.commit(b, tb.appendPacked(b.data, r))
}

func (h *history) pushPacked(p packed) {
	b := h.open()
	h.commit(b, append(b.data, p...))
}

// open returns the block for the next line.
func (h *history) open() *block {
	if i := (h.end - h.base) / blockLines; i < len(h.blocks) {
		return h.blocks[i]
	}
	expect := 0
	if n := len(h.blocks); n > 0 {
		expect = len(h.blocks[n-1].data)
	}
	b := h.spare
	if b == nil || cap(b.data) > 2*expect+4096 {
		b = &block{data: make([]byte, 0, expect+expect/8)}
	}
	b.data, h.spare = b.data[:0], nil
	h.blocks = append(h.blocks, b)
	return b
}

// commit takes data, which is b's with one more line, and drops the oldest
// lines if there are now too many.
func (h *history) commit(b *block, data []byte) {
	h.size += len(data) - len(b.data)
	b.data, b.ends[(h.end-h.base)%blockLines] = data, uint32(len(data))
	h.end++
	for h.end-h.first > h.limit || h.size > max(h.limit*lineBudget, minBudget) {
		h.size -= len(h.line(h.first))
		h.first++
		if h.first-h.base == blockLines {
			h.spare, h.blocks[0] = h.blocks[0], nil
			h.blocks, h.base = h.blocks[1:], h.first
		}
	}
}

// pop removes the newest line and returns it. It is valid until the next push.
func (h *history) pop() packed {
	h.end--
	b, _, start := h.locate(h.end)
	p := b.data[start:]
	b.data, h.size = b.data[:start], h.size-len(p)
	return p
}

// endLine marks the newest line as not continued on the screen.
func (h *history) endLine() {
	if h.end > h.first {
		h.line(h.end - 1)[0] &^= wrappedBit
	}
}

func (h *history) clear() {
	*h = history{base: h.end, first: h.end, end: h.end, limit: h.limit}
}
