package notification

import (
	"maps"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Discord's limits. We count UTF-16 units, which is never fewer than it does.
const (
	maxContent     = 2000
	maxTitle       = 256
	maxDescription = 4096
	maxFooter      = 2048
	maxEmbed       = 6000
)

var defaults = map[Occasion]string{
	Buy:      "**{player}** bought {amount} × {item} at {shop} for {price}",
	Sell:     "**{player}** sold {amount} × {item} at {shop} for {price}",
	Reversal: "A trade of {amount} × {item} by **{player}** at {shop} was reversed",
	Release:  "**{setting}** has a new release on {channel}. {note}",
	Test:     "This webhook works. It announces **{setting}** on {channel}.",

	Transaction:         "Transaction **{source}**: {changes}",
	TransactionReversal: "Transaction **{source}** was reversed: {changes}",
}

// Defaults returns the messages that apply where no definition words an occasion.
func Defaults() map[Occasion]string { return maps.Clone(defaults) }

// Announcement is something to tell one webhook.
type Announcement struct {
	Occasion Occasion
	// Shop and Webhook are keys, and choose the template.
	Shop, Webhook string
	// Values fill the tokens, and are shown exactly as they are.
	Values map[string]string
}

// Translator puts a template in the reader's language.
type Translator interface {
	Text(source string) string
	TextAt(definition *content.Definition, pointer string) string
}

// Message is the body of a call to a Discord webhook.
type Message struct {
	Content string  `json:"content,omitempty"`
	Embeds  []Embed `json:"embeds,omitempty"`
	// Mentions always encodes as "ping nobody".
	Mentions noMentions `json:"allowed_mentions"`
}

// Embed is a message's card.
type Embed struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Footer      Footer `json:"footer,omitzero"`
	Colour      int    `json:"color,omitempty"`
}

// Footer is a card's last line.
type Footer struct {
	Text string `json:"text"`
}

type noMentions struct{}

func (noMentions) MarshalJSON() ([]byte, error) { return []byte(`{"parse":[]}`), nil }

// Discord words an announcement with the snapshot's best template, or else a
// built-in one.
func Discord(snapshot *content.Snapshot, translator Translator, announcement Announcement) Message {
	escaped := make(map[string]string, len(announcement.Values))
	for token, value := range announcement.Values {
		escaped[token] = EscapeMarkdown(value)
	}
	var out Message
	if t, found := templateSets.Of(snapshot).choose(announcement.Occasion, announcement.Shop, announcement.Webhook); found {
		fill := func(pointer string, values map[string]string, most int) string {
			if pointer == "" {
				return ""
			}
			return clip(richtext.Substitute(translator.TextAt(t.definition, pointer), values), most)
		}
		m := t.messages[announcement.Occasion]
		out.Content = fill(m.content, escaped, maxContent)
		// A footer is not read as markdown, so it would show the escapes.
		card := Embed{Title: fill(m.title, escaped, maxTitle), Footer: Footer{fill(m.footer, announcement.Values, maxFooter)}}
		card.Description = fill(m.description, escaped, min(maxDescription, maxEmbed-jsondoc.UTF16Len(card.Title+card.Footer.Text)))
		if card != (Embed{}) {
			card.Colour = m.colour
			out.Embeds = []Embed{card}
		}
	}
	// Discord refuses an empty message, which a template of empty values gives.
	if out.Content == "" && out.Embeds == nil {
		out.Content = clip(richtext.Substitute(translator.Text(defaults[announcement.Occasion]), escaped), maxContent)
	}
	return out
}

var (
	// inlineMarkup also takes ":", for links and emoji, and the "<" of a mention.
	inlineMarkup = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`,
		"[", `\[`, "]", `\]`, "#", `\#`, ":", `\:`, "<@", `\<@`)
	// blockMarkup opens a quote or a list, if the value starts a line.
	blockMarkup = regexp.MustCompile(`^(?:([>+-])|([0-9]+)(\. ))`)
)

// EscapeMarkdown makes Discord show a value as it is, on one line.
func EscapeMarkdown(value string) string {
	value = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, value))
	value = inlineMarkup.Replace(value)
	// What follows the value could complete a mention.
	if before, open := strings.CutSuffix(value, "<"); open {
		value = before + `\<`
	}
	return blockMarkup.ReplaceAllString(value, `$2\$1$3`)
}

// clip shortens text to most UTF-16 units, ending it with an ellipsis.
func clip(text string, most int) string {
	text = strings.TrimSpace(text)
	if jsondoc.UTF16Len(text) <= most {
		return text
	}
	for i, r := range text {
		most -= utf16.RuneLen(r)
		if most < 1 {
			return strings.TrimRight(text[:i], `\`) + "…"
		}
	}
	return text
}
