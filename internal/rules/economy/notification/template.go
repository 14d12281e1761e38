// Package notification words the Discord messages that announce trades and
// releases, from the definitions of kind shop-notifications.
package notification

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/token"
)

// Kind is the kind of definition that this package reads.
const Kind = "shop-notifications"

// The codes of this kind's diagnostics.
const (
	codeInvalid      = "NOTIFICATION_INVALID"
	codeUnknownToken = "NOTIFICATION_UNKNOWN_TOKEN"
)

// Occasion is what a message announces, spelled as its key in a definition.
type Occasion string

// The occasions.
const (
	Buy      Occasion = "buy"
	Sell     Occasion = "sell"
	Reversal Occasion = "reversal"
	Release  Occasion = "release"
	// These have no template.
	Test                Occasion = "test"
	Transaction         Occasion = "transaction"
	TransactionReversal Occasion = "transactionReversal"
)

var (
	tradeTokens   = strings.Fields("setting channel player player_key shop item amount price currency")
	releaseTokens = strings.Fields("setting channel revision author note")

	colourPattern = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
)

// template is one definition. An empty shop or webhook matches any.
type template struct {
	definition    *content.Definition
	shop, webhook string
	messages      map[Occasion]message
}

// message holds the JSON pointers of its texts, which are needed to translate them. An absent text has an empty pointer.
type message struct {
	content, title, description, footer string
	colour                              int
}

type templateSet struct {
	templates []template
	findings  []content.Finding
}

var templateSets = content.Derive(func(snapshot *content.Snapshot) templateSet {
	var all templateSet
	for _, definition := range snapshot.InPackageOrder(Kind) {
		root, report := shape.Read(definition.Body, codeInvalid)
		all.templates = append(all.templates, readTemplate(snapshot, definition, root))
		all.findings = append(all.findings, definition.Findings(report)...)
	}
	return all
})

// Check is the content.Check of this kind.
func Check(snapshot *content.Snapshot) []content.Finding { return templateSets.Of(snapshot).findings }

func readTemplate(snapshot *content.Snapshot, definition *content.Definition, root shape.Node) template {
	root.Only("id", "name", "$comment", "shop", "webhook", string(Buy), string(Sell), string(Reversal), string(Release))
	t := template{
		definition: definition, messages: map[Occasion]message{},
		shop: root.Key("shop").Nullable().TextOr(""), webhook: root.Key("webhook").Nullable().TextOr(""),
	}
	if t.shop != "" && snapshot.Definition(shop.KindShops, t.shop) == nil {
		root.Key("shop").Failf("names the shop %.80q, which is not defined", t.shop)
	}
	for _, occasion := range []Occasion{Buy, Sell, Reversal, Release} {
		node, tokens := root.Key(string(occasion)).Nullable(), tradeTokens
		if !node.Present() {
			continue
		}
		if occasion == Release {
			tokens = releaseTokens
			if t.shop != "" {
				node.Failf("belongs to no shop; put it in a definition without `shop`")
			}
		}
		t.messages[occasion] = readMessage(node, tokens)
	}
	return t
}

// readMessage reads a message's content alone, or an object of its parts.
func readMessage(node shape.Node, tokens []string) message {
	if node.Value.Is(jsondoc.String) {
		return message{content: readText(node, maxContent, tokens)}
	}
	node.Only("content", "title", "description", "footer", "color")
	m := message{
		content:     readText(node.Key("content"), maxContent, tokens),
		title:       readText(node.Key("title"), maxTitle, tokens),
		description: readText(node.Key("description"), maxDescription, tokens),
		footer:      readText(node.Key("footer"), maxFooter, tokens),
	}
	if m == (message{}) && node.Value.Is(jsondoc.Object) {
		node.Failf("needs one of content, title, description and footer")
	}
	if colour := node.Key("color"); colourPattern.MatchString(colour.TextOr("")) {
		rgb, _ := strconv.ParseInt(colour.Value.Text[1:], 16, 32)
		m.colour = int(rgb)
	} else if colour.Value.Is(jsondoc.String) {
		colour.Failf(`must look like "#1e90ff"`)
	}
	return m
}

func readText(node shape.Node, most int, tokens []string) (pointer string) {
	text := node.Text(1, most)
	for _, unknown := range token.Unknown(text, tokens...) {
		node.Warnf(codeUnknownToken, "has %s, which stays as written; the tokens here are %s", unknown, strings.Join(tokens, ", "))
	}
	if text == "" {
		return ""
	}
	return node.Pointer()
}

// choose returns the most specific template for an occasion. Naming the shop is more specific than naming the webhook, and
// of two equally specific templates the later one wins.
func (s templateSet) choose(occasion Occasion, shopKey, webhook string) (best template, found bool) {
	for _, t := range s.templates {
		_, words := t.messages[occasion]
		applies := words && (t.shop == "" || t.shop == shopKey) && (t.webhook == "" || t.webhook == webhook)
		if applies && t.specificity() >= best.specificity() {
			best, found = t, true
		}
	}
	return best, found
}

func (t template) specificity() int { return 2*min(len(t.shop), 1) + min(len(t.webhook), 1) }
