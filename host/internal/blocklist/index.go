package blocklist

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"time"
)

// An index file is a row of blocks, each of 63 little-endian words and a
// checksum. The first block is the summary. The others are the buckets of a hash
// table, padded with zeros, so a look-up is one read, and notices damage.
const (
	blockSize = 512
	slots     = blockSize/8 - 1
	magic     = 0x31_78_64_69_79_6c_62_00 // "\x00blyidx1"
)

var errDamaged = errors.New("its index is damaged; run `belay lists update`")

type block [blockSize]byte

func (b *block) word(i int) uint64       { return binary.LittleEndian.Uint64(b[8*i:]) }
func (b *block) setWord(i int, w uint64) { binary.LittleEndian.PutUint64(b[8*i:], w) }
func (b *block) checksum() uint64        { return uint64(crc32.ChecksumIEEE(b[:8*slots])) }

// slot returns the place that hash has in a bucket, or the first free one, or -1.
func (b *block) slot(hash entry) int {
	for i := range slots {
		if e := entry(b.word(i)); e == 0 || e.hash() == hash {
			return i
		}
	}
	return -1
}

// bucket returns the number of the block in which hash belongs.
func bucket(hash entry, buckets int) int { return 1 + int(uint64(hash>>4)%uint64(buckets)) }

// A summary is what an index knows about its list.
type summary struct {
	entries, skipped, firstSkipped int
	updated                        time.Time
	source                         stamp
	// merged is set if the entries of an earlier version were kept as well.
	merged bool
}

// A stamp tells one version of a local file from the next.
type stamp struct{ Size, Modified int64 }

// stampOf returns the zero stamp for a file that is missing.
func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// buildIndex returns the blocks of an index. It counts the entries itself, each once.
func buildIndex(entries []entry, s summary) []block {
	var blocks []block
	// Buckets are half full on average. If one overflows even so, try with more.
	for buckets := 2*len(entries)/slots + 1; blocks == nil; buckets += buckets/8 + 1 {
		blocks, s.entries = fill(entries, buckets)
	}
	header := []int64{
		magic, int64(len(blocks) - 1), int64(s.entries), int64(s.skipped), int64(s.firstSkipped),
		s.updated.UnixNano(), s.source.Size, s.source.Modified,
	}
	for i, word := range header {
		blocks[0].setWord(i, uint64(word))
	}
	if s.merged {
		blocks[0].setWord(len(header), 1)
	}
	for i := range blocks {
		blocks[i].setWord(slots, blocks[i].checksum())
	}
	return blocks
}

// fill returns nil if a bucket overflows.
func fill(entries []entry, buckets int) (blocks []block, distinct int) {
	blocks = make([]block, 1+buckets)
	for _, e := range entries {
		b := &blocks[bucket(e.hash(), buckets)]
		i := b.slot(e.hash())
		if i < 0 {
			return nil, 0
		}
		if b.word(i) == 0 {
			distinct++
		}
		b.setWord(i, b.word(i)|uint64(e))
	}
	return blocks, distinct
}

// An index is an open index file, for one goroutine.
type index struct {
	summary
	file    *os.File
	buckets int
	block   block // the last one read
}

func openIndex(dir, name string) (*index, error) {
	// Unlike os.Open, this lets Windows replace the file while it is open.
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		return nil, err
	}
	ix := &index{file: file}
	word := func(i int) int64 { return int64(ix.block.word(i)) }
	if err = ix.read(0); err == nil && (word(0) != magic || word(1) < 1) {
		err = errDamaged
	}
	if err != nil {
		ix.close()
		return nil, err
	}
	ix.buckets, ix.entries, ix.skipped, ix.firstSkipped = int(word(1)), int(word(2)), int(word(3)), int(word(4))
	ix.updated, ix.source, ix.merged = time.Unix(0, word(5)), stamp{word(6), word(7)}, word(8) != 0
	return ix, nil
}

func (ix *index) close() { ix.file.Close() }

func (ix *index) read(n int) error {
	_, err := ix.file.ReadAt(ix.block[:], int64(n)*blockSize)
	if errors.Is(err, io.EOF) || err == nil && ix.block.word(slots) != ix.block.checksum() {
		return errDamaged
	}
	return err
}

// find returns what the list means by hash, or 0 if it is not there.
func (ix *index) find(hash entry) (entry, error) {
	if err := ix.read(bucket(hash, ix.buckets)); err != nil {
		return 0, err
	}
	if i := ix.block.slot(hash); i >= 0 {
		return entry(ix.block.word(i)) & meanings, nil
	}
	return 0, nil
}

// all returns every entry.
func (ix *index) all() (entries []entry, err error) {
	for n := range ix.buckets {
		if err := ix.read(1 + n); err != nil {
			return nil, err
		}
		for i := 0; i < slots && ix.block.word(i) != 0; i++ {
			entries = append(entries, entry(ix.block.word(i)))
		}
	}
	return entries, nil
}

// verify reads the whole index.
func (ix *index) verify() error {
	for n := range ix.buckets {
		if err := ix.read(1 + n); err != nil {
			return err
		}
	}
	return nil
}
