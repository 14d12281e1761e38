package content

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// meanChunkBytes is the average size of a chunk, and so about what a change to one definition adds to the database.
const meanChunkBytes = 64 << 10

// chunk is some neighbouring definitions of one artifact. It is stored as a JSON object, under the hash of that text.
type chunk struct {
	hash    string
	members []jsondoc.Member
}

func (c chunk) text() []byte {
	return jsondoc.CanonicalOrdered.Append(nil, jsondoc.NewObject(c.members...))
}

// split cuts an artifact into chunks. Whether a chunk ends after a definition depends on that definition
// alone, so adding, removing or changing one leaves the other chunks as they were.
func split(members []jsondoc.Member) (chunks []chunk) {
	text, first := []byte{'{'}, 0
	for i, member := range members {
		start := len(text)
		text = append(jsondoc.CanonicalOrdered.AppendString(text, member.Key), ':')
		text = append(jsondoc.CanonicalOrdered.Append(text, member.Value), ',')
		if i == len(members)-1 || int(crc32.ChecksumIEEE([]byte(member.Key))%meanChunkBytes) < len(text)-start {
			text[len(text)-1] = '}'
			chunks = append(chunks, chunk{jsondoc.HashBytes(text), members[first : i+1]})
			text, first = text[:1], i+1
		}
	}
	return chunks
}

// Index is the stored form of a revision: the hashes of its chunks, and where each value came from.
type Index struct {
	header
	Setting   string            `json:"setting"`
	Revision  string            `json:"revision"`
	Artifacts []indexedArtifact `json:"artifacts"`
}

type indexedArtifact struct {
	model.Artifact
	Bytes  int      `json:"bytes"`
	Chunks []string `json:"chunks"`
	origins
}

// Encode returns the text of a snapshot's Index. For each chunk that the index names,
// it calls visit with the chunk's hash and a function that writes its text.
func Encode(s *Snapshot, visit func(hash string, text func() []byte)) []byte {
	index := Index{header: header{encodingVersion, s.packages, s.sources}, Setting: s.Manifest.Setting, Revision: s.Manifest.Revision}
	for _, artifact := range s.artifacts {
		indexed := indexedArtifact{Artifact: artifact.Artifact, Bytes: artifact.size, origins: artifact.origins}
		for _, c := range artifact.chunks() {
			indexed.Chunks = append(indexed.Chunks, c.hash)
			visit(c.hash, c.text)
		}
		index.Artifacts = append(index.Artifacts, indexed)
	}
	// Strings and numbers always marshal.
	text, _ := json.Marshal(index)
	return text
}

// ParseIndex reads what Encode returned.
func ParseIndex(text []byte) (*Index, error) {
	index := &Index{}
	if err := json.Unmarshal(text, index); err != nil {
		return nil, fmt.Errorf("read the index: %w", err)
	}
	return index, index.check()
}

// Chunks lists the hashes of all chunks.
func (x *Index) Chunks() (hashes []string) {
	for _, artifact := range x.Artifacts {
		hashes = append(hashes, artifact.Chunks...)
	}
	return hashes
}

// WorkToDecode estimates what Decode would cost now: 1 for each byte that it reads, and for each definition that it indexes.
func (x *Index) WorkToDecode(shared *Cache) (work int) {
	for _, artifact := range x.Artifacts {
		work += artifact.DefinitionCount
		if shared.findArtifact(artifact.Artifact, artifact.origins) == nil {
			work += artifact.Bytes
		}
	}
	return work
}

// Decode builds the revision, and checks that it still has its hash. It takes the artifacts
// that are in memory already from shared, and reads the chunks of the others.
func (x *Index) Decode(builtIn BuiltInKinds, shared *Cache, read func(hash string) ([]byte, error)) (*Snapshot, error) {
	built := make([]*builtArtifact, len(x.Artifacts))
	for i, indexed := range x.Artifacts {
		built[i] = shared.findArtifact(indexed.Artifact, indexed.origins)
		if built[i] != nil {
			continue
		}
		artifact := Artifact{Kind: indexed.Kind, Path: indexed.Path, Map: jsondoc.NewObject()}
		for _, hash := range indexed.Chunks {
			text, err := read(hash)
			if err != nil {
				return nil, err
			}
			definitions, err := jsondoc.Parse(text, MaxBundleDepth)
			if err != nil {
				return nil, fmt.Errorf("read the chunk %s: %w", hash, err)
			}
			artifact.Map.Members = append(artifact.Map.Members, definitions.Members...)
		}
		rest := origins{slices.Clone(indexed.Values), slices.Clone(indexed.Definitions)}
		if !rest.assign(&artifact, x.header) || !rest.isEmpty() {
			return nil, errOriginsMismatch
		}
		built[i] = buildArtifact(artifact, false, nil)
	}
	return checkRevision(assemble(builtIn, x.Setting, x.Packages, x.Sources, built), x.Revision)
}

func checkRevision(snapshot *Snapshot, stored string) (*Snapshot, error) {
	if stored != snapshot.Manifest.Revision {
		return nil, fmt.Errorf("the bundle is damaged: it is named %.64s but hashes to %s", stored, snapshot.Manifest.Revision)
	}
	return snapshot, nil
}
