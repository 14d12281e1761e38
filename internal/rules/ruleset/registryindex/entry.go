package registryindex

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/model"
)

const (
	maxArtifactBytes     = 100 << 20
	maxURLLength         = 2048
	maxCategoryLength    = 80
	maxNameLength        = 120
	maxDescriptionLength = 2000
)

// Entry is one version of one package.
type Entry struct {
	Manifest *rulepack.Manifest
	Artifact Download
	// Category, IconURL and DocumentationURL are "" where absent or unusable.
	Category, IconURL, DocumentationURL string
	// Packs are sorted by language.
	Packs []*Pack
}

// Download is a file, and what it must be.
type Download struct {
	URL string
	// FileName is what URL ends in.
	FileName string
	SHA256   string
	Bytes    int
}

// Pack is an entry's translation into one language.
type Pack struct {
	Download
	Locale model.Locale
	// Code is the language as the index spells it, which the file must repeat.
	Code string
	// Name and Description are the store card's, or "".
	Name, Description string
}

// Locales lists the languages of the entry's packs.
func (e *Entry) Locales() []model.Locale {
	locales := make([]model.Locale, len(e.Packs))
	for i, pack := range e.Packs {
		locales[i] = pack.Locale
	}
	return locales
}

// Pack returns the pack of exactly that language, or nil.
func (e *Entry) Pack(l model.Locale) *Pack {
	if i := slices.IndexFunc(e.Packs, func(pack *Pack) bool { return pack.Locale == l }); i >= 0 {
		return e.Packs[i]
	}
	return nil
}

// Verify says how data differs from the file that the index lists.
func (d Download) Verify(data []byte) error {
	if len(data) != d.Bytes {
		return fmt.Errorf("it has %d bytes, and the catalog lists %d", len(data), d.Bytes)
	}
	if hash := jsondoc.HashBytes(data); hash != d.SHA256 {
		return fmt.Errorf("its SHA-256 is %s, and the catalog lists %s", hash, d.SHA256)
	}
	return nil
}

func readEntry(node shape.Node) *Entry {
	manifestNode := node.Key("manifest")
	manifest := rulepack.ReadManifest(manifestNode)
	stem := manifest.Key + "-" + manifest.Version
	entry := &Entry{
		Manifest:         manifest,
		Artifact:         readDownload(node.Key("artifact").Required(), stem+".ruleset.json", maxArtifactBytes),
		Category:         usableText(node.Key("category"), maxCategoryLength),
		IconURL:          usableURL(node.Key("iconUrl")),
		DocumentationURL: usableURL(node.Key("documentationUrl")),
		Packs:            readPacks(node.Key("locales"), stem),
	}
	needed, reason := rulepack.MinorListed, "a listing in a catalog"
	if node.Key("locales").Present() {
		needed, reason = rulepack.MinorTranslations, "an entry with locales"
	}
	if manifest.API.Major == rulepack.Supported.Major && manifest.API.Minor < needed {
		manifestNode.Key("capabilityApi").FailCodef(rulepack.CodeAPITooLow, "is %s; %s needs 1.%d", manifest.API, reason, needed)
	}
	for _, asset := range manifest.Assets {
		if strings.HasPrefix(asset, "locales/") {
			manifestNode.Key("contributions").Failf("lists %.80q; in a catalog, translations are packs beside the package file", asset)
		}
	}
	return entry
}

func readPacks(node shape.Node, stem string) []*Pack {
	members := node.Members()
	if len(members) > translation.MaxLanguages {
		node.Failf("lists %d languages; the most allowed is %d", len(members), translation.MaxLanguages)
		return nil
	}
	var packs []*Pack
	for _, member := range members {
		code := member.Name()
		l, _ := locale.Parse(code) // Every code is a well-formed tag.
		switch {
		case !translation.IsCode(code):
			member.Failf("is not a language code such as ru, pt-BR or zh-Hans")
		case l == model.DefaultLocale:
			member.Failf("must not be listed: English is the ruleset itself")
		case slices.ContainsFunc(packs, func(pack *Pack) bool { return pack.Locale == l }):
			member.Failf("lists %s a second time", l)
		}
		packs = append(packs, &Pack{
			Download: readDownload(member, stem+"."+code+".json", translation.MaxFileBytes),
			Locale:   l, Code: code,
			Name:        usableText(member.Key("name"), maxNameLength),
			Description: usableText(member.Key("description"), maxDescriptionLength),
		})
	}
	slices.SortFunc(packs, func(a, b *Pack) int { return cmp.Compare(a.Locale, b.Locale) })
	return packs
}

func readDownload(node shape.Node, fileName string, maxBytes int) Download {
	address := node.Key("url").Required()
	download := Download{
		FileName: fileName,
		URL:      address.TextOr(""),
		SHA256:   ruletext.SHA256(node.Key("sha256").Required()),
		Bytes:    node.Key("bytes").Required().IntOr(1, 1, maxBytes),
	}
	switch parsed := parseHTTPS(download.URL); {
	case !address.Value.Is(jsondoc.String):
	case parsed == nil:
		address.Failf("must be an https URL, without a user name")
	case !strings.HasSuffix(parsed.Path, "/"+fileName):
		address.Failf("must end in %.200q", "/"+fileName)
	}
	return download
}

func parseHTTPS(text string) *url.URL {
	parsed, err := url.Parse(text)
	if err != nil || len(text) > maxURLLength || parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil {
		return nil
	}
	return parsed
}

// usableText reads what only decorates a card, so that a fault in it spoils nothing.
func usableText(node shape.Node, most int) string {
	if text := node.Value.Str(); strings.TrimSpace(text) != "" && jsondoc.UTF16Len(text) <= most {
		return text
	}
	return ""
}

// usableURL admits only https, because a dashboard puts it in a link.
func usableURL(node shape.Node) string {
	if text := node.Value.Str(); parseHTTPS(text) != nil {
		return text
	}
	return ""
}
