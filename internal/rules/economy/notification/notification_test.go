package notification_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/notification"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

func withTemplates(t testing.TB, definitions string) *content.Snapshot {
	t.Helper()
	return contenttest.Snapshot(t, `{"shop-definitions": {"forge": {}}, "shop-notifications": `+definitions+`}`)
}

func purchase(player string) notification.Announcement {
	return notification.Announcement{Occasion: notification.Buy, Values: map[string]string{
		"player": player, "amount": "2", "item": "Rope", "shop": "Forge", "price": "39.98",
	}}
}

func TestAHostileNameStaysTextAndPingsNobody(t *testing.T) {
	message := notification.Discord(withTemplates(t, `{}`), translation.Translator{}, purchase("<red>@everyone {price}"))
	body, err := json.Marshal(message)
	require.NoError(t, err)
	require.JSONEq(t, `{
		"content": "**<red>@everyone {price}** bought 2 × Rope at Forge for 39.98",
		"allowed_mentions": {"parse": []}
	}`, string(body))
}

func TestEscapeMarkdown(t *testing.T) {
	for value, want := range map[string]string{
		"**a** _b_ ~c~ `d` ||e|| \\": "\\*\\*a\\*\\* \\_b\\_ \\~c\\~ \\`d\\` \\|\\|e\\|\\| \\\\",
		"[a](https://example.com)":   `\[a\](https\://example.com)`,
		"<@1> <@&2> <#3> <t:4> <":    `\<@1> \<@&2> <\#3> <t\:4> \<`,
		" > a\n> b":                  `\> a > b`,
		"-# a-b":                     `\-\# a-b`,
		"1. a":                       `1\. a`,
		"19.99":                      "19.99",
	} {
		require.Equal(t, want, notification.EscapeMarkdown(value))
	}
}

func TestTheMostSpecificTemplateWins(t *testing.T) {
	snapshot := withTemplates(t, `{
		"a": {"shop": "forge", "webhook": "mods", "buy": "both"},
		"b": {"shop": "forge", "buy": "shop"},
		"c": {"webhook": "mods", "buy": "webhook"},
		"d": {"webhook": "news", "buy": "news"},
		"e": {"buy": "any"},
		"f": {"shop": "forge", "webhook": "mods", "sell": "another occasion"},
	}`)
	require.Empty(t, notification.Check(snapshot))
	for want, keys := range map[string][2]string{"both": {"forge", "mods"}, "shop": {"forge", "news"}, "webhook": {"inn", "mods"},
		"any": {"inn", "log"}} {
		announcement := notification.Announcement{Occasion: notification.Buy, Shop: keys[0], Webhook: keys[1]}
		require.Equal(t, want, notification.Discord(snapshot, translation.Translator{}, announcement).Content)
	}
}

func TestATemplateIsTranslatedBeforeItIsFilled(t *testing.T) {
	snapshot := contenttest.Snapshot(t, `{
		"shop-notifications": {"a": {"buy": {"title": "{player} bought", "footer": "{player}", "color": "#0000ff"}}},
		"translations": {"pt": {"_meta": {"locale": "pt"}, "strings": {"{player} bought": "{player} comprou"}}},
	}`)
	message := notification.Discord(snapshot, translation.Of(snapshot).Translator(locale.Prefer("pt"), "en"), purchase("a_b"))
	require.Equal(t, []notification.Embed{{Title: `a\_b comprou`, Footer: notification.Footer{Text: "a_b"}, Colour: 255}}, message.Embeds)
}

func TestCheck(t *testing.T) {
	for definition, want := range map[string]string{
		`{"shop": "inn"}`: `shop: names the shop "inn", which is not defined`,
		`{"by": "x"}`:     `did you mean "buy"`,
		`{"buy": ""}`:     "buy: must not be empty",
		`{"buy": 3}`:      "buy: must be",
		`{"buy": {}}`:     "needs one of content",
		`{"buy": {"title": "x", "color": "blue"}}`:      "buy.color: must look like",
		`{"release": "{player}"}`:                       "has {player}, which stays as written",
		`{"shop": "forge", "release": "x"}`:             "belongs to no shop",
		`{"sell": "` + strings.Repeat("x", 2001) + `"}`: "the most allowed is 2000",
	} {
		findings := notification.Check(withTemplates(t, `{"a": `+definition+`}`))
		require.Len(t, findings, 1, want)
		require.Contains(t, findings[0].Diagnostic().Message, want)
	}
}

// Whatever a value holds, the message is within Discord's limits, is not empty,
// and has no markup left once the escapes are taken out.
// Long values are made by repetition, since the fuzzer would spend its time shortening long inputs.
func FuzzDiscord(f *testing.F) {
	for seed, times := range map[string]uint16{"": 0, "\\*": 0, "😀*": 1500, "x": 2000, "\xff<@1>\n# a": 0} {
		f.Add(seed, times)
	}
	snapshot := withTemplates(f,
		`{"a": {"buy": {"content": "{player}", "title": "{player}", "description": "{player}", "footer": "{player}"}}}`)
	escapes, markup := regexp.MustCompile(`\\.`), regexp.MustCompile("[\\\\*_~`|\\[\\]#:\n]|<@|^[>+-]")
	f.Fuzz(func(t *testing.T, piece string, times uint16) {
		require.NotRegexp(t, markup, escapes.ReplaceAllString(notification.EscapeMarkdown(piece), "x"))
		player := strings.Repeat(piece, 1+min(int(times), 8000/max(len(piece), 1)))
		message := notification.Discord(snapshot, translation.Translator{}, purchase(player))
		require.True(t, message.Content != "" || len(message.Embeds) > 0)
		require.LessOrEqual(t, jsondoc.UTF16Len(message.Content), 2000)
		for _, card := range message.Embeds {
			require.LessOrEqual(t, jsondoc.UTF16Len(card.Title), 256)
			require.LessOrEqual(t, jsondoc.UTF16Len(card.Description), 4096)
			require.LessOrEqual(t, jsondoc.UTF16Len(card.Footer.Text), 2048)
			require.LessOrEqual(t, jsondoc.UTF16Len(card.Title+card.Description+card.Footer.Text), 6000)
		}
	})
}
