package content

import (
	"container/list"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/model"
)

// minMemoBytes is the least that a snapshot outside any Cache may keep in Memo values.
const minMemoBytes = 32 << 20

// Cache keeps snapshots, and what is derived from them, within one limit on their estimated memory.
// An artifact that several snapshots share counts once.
//
// Pinned snapshots stay whatever they take. If they leave less than a quarter of the limit,
// everything else may still take that quarter, so that no request has to compute all that it needs again.
type Cache struct {
	limit int64

	mu        sync.RWMutex
	byKey     map[string]*item
	pinned    map[string]bool
	artifacts map[model.Artifact][]*builtArtifact
	// holders counts the items that hold each artifact.
	holders map[*builtArtifact]int
	// queue holds the items that may be dropped, the longest waiting first.
	queue              list.List
	bytes, pinnedBytes int64
}

// item is a snapshot, a Memo value or a value given to Put. Only the lock of its Cache guards the fields that are not atomic.
type item struct {
	used  atomic.Bool
	cache atomic.Pointer[Cache]
	// bytes leaves out the artifacts.
	bytes     int64
	artifacts []*builtArtifact
	queued    *list.Element
	// forget removes the reference through which the item is found.
	forget func()

	key   string
	value any
	// memos holds a snapshot's Memo values, and owner is the snapshot of such a value.
	memos map[*item]bool
	owner *item
}

func (i *item) markUsed() {
	// Reading first keeps concurrent readers from contending for the cache line.
	if !i.used.Load() {
		i.used.Store(true)
	}
}

// memory ties a snapshot to the Cache that counts it.
type memory struct {
	item atomic.Pointer[item]
	// parent is the snapshot that this one was derived from, which is counted in its place.
	parent       atomic.Pointer[Snapshot]
	derivedBytes atomic.Int64
}

// NewCache returns an empty cache.
func NewCache(limit int64) *Cache {
	return &Cache{
		limit: limit, byKey: map[string]*item{}, artifacts: map[model.Artifact][]*builtArtifact{}, holders: map[*builtArtifact]int{},
	}
}

// Bytes returns the estimated memory of everything in the cache, and of the pinned snapshots alone.
func (c *Cache) Bytes() (all, pinned int64) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.bytes, c.pinnedBytes
}

// Get returns the snapshot of a revision, or nil.
func (c *Cache) Get(revision string) *Snapshot { return Value[*Snapshot](c, revision) }

// Value returns what Put stored under a key, or the zero value.
func Value[T any](c *Cache, key string) (value T) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if held := c.byKey[key]; held != nil {
		held.markUsed()
		value, _ = held.value.(T)
	}
	return value
}

// Add keeps a snapshot under its revision, unless there is one already. It returns the one that is kept.
func (c *Cache) Add(s *Snapshot) *Snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	if held := c.byKey[s.Manifest.Revision]; held != nil {
		return held.value.(*Snapshot)
	}
	c.trim(c.addSnapshot(s))
	return s
}

// Put keeps a value that refers to a snapshot, and takes about so many bytes besides.
// The key must not be a revision's hash.
func (c *Cache) Put(key string, value any, s *Snapshot, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	added := &item{key: key, value: value, artifacts: s.artifacts, bytes: bytes + s.ownBytes()}
	c.addKeyed(added)
	c.trim(added)
}

// Pin says which revisions are never dropped, once they have been added.
// A revision that is no longer among them loses what was derived from it.
func (c *Cache) Pin(revisions []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.pinned
	c.pinned = map[string]bool{}
	for _, revision := range revisions {
		c.pinned[revision] = true
		if held := c.byKey[revision]; held != nil {
			c.dequeue(held)
		}
	}
	for revision := range before {
		if held := c.byKey[revision]; held != nil && !c.pinned[revision] {
			c.addSnapshot(held.value.(*Snapshot).withoutDerived())
		}
	}
	c.countPinned()
	c.trim(nil)
}

func (c *Cache) addSnapshot(s *Snapshot) *item {
	added := &item{key: s.Manifest.Revision, value: s, artifacts: s.artifacts, bytes: s.ownBytes(), memos: map[*item]bool{}}
	c.addKeyed(added)
	if earlier := s.memory.item.Swap(added); earlier != nil {
		// The snapshot had a cache of its own, whose Memo values this one does not count.
		if own := earlier.cache.Load(); own != nil && own != c {
			own.mu.Lock()
			own.remove(earlier)
			own.mu.Unlock()
		}
	}
	if c.pinned[added.key] {
		c.dequeue(added)
		c.countPinned()
	}
	return added
}

func (c *Cache) addKeyed(added *item) {
	added.forget = func() { delete(c.byKey, added.key) }
	c.add(added)
	if replaced := c.byKey[added.key]; replaced != nil {
		c.remove(replaced)
	}
	c.byKey[added.key] = added
}

func (c *Cache) add(added *item) {
	added.cache.Store(c)
	added.queued = c.queue.PushBack(added)
	c.bytes += added.bytes
	for _, artifact := range added.artifacts {
		c.holders[artifact]++
		if c.holders[artifact] == 1 {
			c.artifacts[artifact.Artifact] = append(c.artifacts[artifact.Artifact], artifact)
			c.bytes += int64(artifact.heapBytes())
		}
	}
}

func (c *Cache) remove(removed *item) {
	if !removed.cache.CompareAndSwap(c, nil) {
		return
	}
	c.dequeue(removed)
	removed.forget()
	c.bytes -= removed.bytes
	for memo := range removed.memos {
		c.remove(memo)
	}
	if removed.owner != nil {
		delete(removed.owner.memos, removed)
	}
	for _, artifact := range removed.artifacts {
		c.holders[artifact]--
		if c.holders[artifact] > 0 {
			continue
		}
		delete(c.holders, artifact)
		c.bytes -= int64(artifact.heapBytes())
		c.artifacts[artifact.Artifact] = slices.DeleteFunc(c.artifacts[artifact.Artifact], func(a *builtArtifact) bool { return a == artifact })
		if len(c.artifacts[artifact.Artifact]) == 0 {
			delete(c.artifacts, artifact.Artifact)
		}
	}
}

func (c *Cache) dequeue(held *item) {
	if held.queued != nil {
		c.queue.Remove(held.queued)
		held.queued = nil
	}
}

func (c *Cache) countPinned() {
	c.pinnedBytes = 0
	counted := map[*builtArtifact]bool{}
	for revision := range c.pinned {
		held := c.byKey[revision]
		if held == nil {
			continue
		}
		c.pinnedBytes += held.bytes
		for _, artifact := range held.artifacts {
			if !counted[artifact] {
				counted[artifact] = true
				c.pinnedBytes += int64(artifact.heapBytes())
			}
		}
	}
}

// trim drops items until the cache is within its limit. An item that was used since
// its last turn goes to the back of the queue instead. The item that has just grown stays, and so does its snapshot.
func (c *Cache) trim(grown *item) {
	limit := max(c.limit, c.pinnedBytes+c.limit/4)
	for turns := 2 * c.queue.Len(); c.bytes > limit && turns > 0 && c.queue.Len() > 0; turns-- {
		first := c.queue.Front().Value.(*item)
		if wasUsed := first.used.Swap(false); wasUsed || grown != nil && (first == grown || first == grown.owner) {
			c.queue.MoveToBack(first.queued)
		} else {
			c.remove(first)
		}
	}
}

// findArtifact returns an artifact in memory that has this content and these origins, or nil.
func (c *Cache) findArtifact(entry model.Artifact, from origins) *builtArtifact {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, held := range c.artifacts[entry] {
		if slices.Equal(held.origins.Values, from.Values) && slices.Equal(held.origins.Definitions, from.Definitions) {
			return held
		}
	}
	return nil
}

// withCache calls change under the lock of the item's cache, unless the item is in none.
func (i *item) withCache(change func(*Cache)) (called bool) {
	c := i.cache.Load()
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if i.cache.Load() != c {
		return false
	}
	change(c)
	return true
}

func (i *item) grow(bytes int) {
	i.withCache(func(c *Cache) {
		i.bytes, c.bytes = i.bytes+int64(bytes), c.bytes+int64(bytes)
		if i.queued == nil {
			c.pinnedBytes += int64(bytes)
		}
		c.trim(i)
	})
}

// counted returns the snapshot towards which this one's derived values count.
func (s *Snapshot) counted() *Snapshot {
	if parent := s.memory.parent.Load(); parent != nil {
		return parent.counted()
	}
	return s
}

// CountMemory counts memory that was derived from the snapshot, and is freed only with it.
func (s *Snapshot) CountMemory(bytes int) {
	m := &s.counted().memory
	m.derivedBytes.Add(int64(bytes))
	if held := m.item.Load(); held != nil {
		held.grow(bytes)
	}
}

// addMemo counts a Memo value. A snapshot that is in no Cache gets one of its own, so that its values are bounded too.
func (s *Snapshot) addMemo(memo *item, bytes int) {
	const overhead = 512
	memo.bytes = int64(bytes + overhead)
	m := &s.counted().memory
	for {
		owner := m.item.Load()
		if owner != nil && owner.withCache(func(c *Cache) {
			memo.owner, owner.memos[memo] = owner, true
			c.add(memo)
			c.trim(memo)
		}) {
			return
		}
		own := &item{memos: map[*item]bool{}, forget: func() {}}
		own.cache.Store(NewCache(max(minMemoBytes, 8*int64(s.size))))
		m.item.CompareAndSwap(owner, own)
	}
}

// withoutDerived returns the same content, with nothing computed from it yet.
func (s *Snapshot) withoutDerived() *Snapshot {
	return &Snapshot{
		Manifest: s.Manifest, builtIn: s.builtIn, byKind: s.byKind,
		packages: s.packages, sources: s.sources, artifacts: s.artifacts, size: s.size,
	}
}

func (s *Snapshot) definitionCount() (n int) {
	for _, ofKind := range s.byKind {
		n += len(ofKind)
	}
	return n
}

// ownBytes estimates the memory that a snapshot shares with no other.
func (s *Snapshot) ownBytes() int64 {
	const perDefinition, perFile = 12, 256
	return int64(perDefinition*s.definitionCount()+perFile*(1+len(s.sources)+len(s.artifacts))) + s.memory.derivedBytes.Load()
}

// heapBytes estimates the memory of the parsed values, and of the text that they point into, which may be indented.
func (b *builtArtifact) heapBytes() int {
	const perValue, perDefinition = 104, 176
	bytes := b.size*3/2 + perValue*b.origins.Values.length() + perDefinition*len(b.definitions)
	if b.written != nil {
		bytes += b.size * 2
	}
	return bytes
}
