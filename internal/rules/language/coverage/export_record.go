package coverage

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/model"
)

// recordField is the header field in which an export records the translations that it was made from. It is in the
// header because editors and msgmerge keep that with the translator's texts, and do not show it to the translator.
//
// Its value is the language, a colon, and base64 of two digests for each translated entry: of its context and
// id, and of its translation.
const recordField = "X-Lorekeep-Exported"

const digestSize = 6

type digest [digestSize]byte

func digestOf(text string) digest {
	sum := sha256.Sum256([]byte(text))
	return digest(sum[:digestSize])
}

func entryDigest(entry po.Entry) digest { return digestOf(entry.Context + "\x04" + entry.ID) }

// translationDigest is the same whichever separator joins the texts of an array.
func translationDigest(text string) digest {
	return digestOf(strings.ReplaceAll(text, paragraphSeparator, lineSeparator))
}

// exportRecord gives the translation that each entry had when a file was exported.
type exportRecord map[digest]digest

func (r exportRecord) add(entry po.Entry, translation string) {
	if translation != "" {
		r[entryDigest(entry)] = translationDigest(translation)
	}
}

// had reports whether an entry had this translation at the export. "" stands for none.
func (r exportRecord) had(entry po.Entry, translation string) bool {
	recorded, wasTranslated := r[entryDigest(entry)]
	if !wasTranslated {
		return translation == ""
	}
	return recorded == translationDigest(translation)
}

func (r exportRecord) field(l model.Locale) po.Field {
	pairs := make([]string, 0, len(r))
	for entry, translation := range r {
		pairs = append(pairs, string(entry[:])+string(translation[:]))
	}
	slices.Sort(pairs)
	return po.Field{Name: recordField, Value: string(l) + ":" + base64.StdEncoding.EncodeToString([]byte(strings.Join(pairs, "")))}
}

// readExportRecord returns nil unless a file has a whole record of an export of that language.
func readExportRecord(file *po.File, l model.Locale) exportRecord {
	encoded, ok := strings.CutPrefix(file.Get(recordField), string(l)+":")
	pairs, err := base64.StdEncoding.DecodeString(encoded)
	if !ok || err != nil || len(pairs)%(2*digestSize) != 0 {
		return nil
	}
	record := exportRecord{}
	for pair := range slices.Chunk(pairs, 2*digestSize) {
		record[digest(pair[:digestSize])] = digest(pair[digestSize:])
	}
	return record
}
