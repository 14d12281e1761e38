package richtext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
)

// describe writes spans as "text{colour,decorations}|…".
func describe(text richtext.Text) string {
	var parts []string
	for _, span := range text.Spans() {
		var style []string
		if name := span.ColorName(); name != nil {
			style = append(style, *name)
		} else if color := span.Color(); color != nil {
			style = append(style, *color)
		}
		for i, on := range []bool{span.Bold, span.Italic, span.Underlined, span.Strikethrough, span.Obfuscated} {
			if on {
				style = append(style, "biuso"[i:i+1])
			}
		}
		parts = append(parts, span.Text+"{"+strings.Join(style, ",")+"}")
	}
	return strings.Join(parts, "|")
}

func TestSpans(t *testing.T) {
	for source, want := range map[string]string{
		``:                                     ``,
		`plain`:                                `plain{}`,
		`<gold>a</gold>b`:                      `a{gold}|b{}`,
		`<RED>a<grey>b</grey>c`:                `a{red}|b{gray}|c{red}`,
		`<#FF8800>a</#ff8800><color:aqua>b`:    `a{#ff8800}|b{aqua}`,
		`<c:#010203>a</c>b`:                    `a{#010203}|b{}`,
		`<b><em><u><st><obf>a<reset>b`:         `a{b,i,u,s,o}|b{}`,
		`<i>a<!i>b</!i>c<italic:false>d`:       `a{i}|b{}|c{i}|d{}`,
		`<red><b>a</red>b`:                     `a{red,b}|b{}`,
		`a<newline>b<br>c`:                     "a\nb\nc{}",
		`\<red>a\\<red>b\c`:                    `<red>a\{}|b\c{red}`,
		`<id> 1 < 2 </red> <#12345> <`:         `<id> 1 < 2 </red> <#12345> <{}`,
		`<hover:show_text:'<red>x'>a</hover>`:  `<hover:show_text:'<red>x'>a</hover>{}`,
		`<gradient:#000000:#ff0000>abc`:        `a{#000000}|b{#800000}|c{#ff0000}`,
		`<gradient:red:blue:green>a<b>b</b>c`:  `a{#ff5555}|b{#5555ff,b}|c{#55ff55}`,
		`<gradient:red:blue:1>ab</gradient>c`:  `a{#5555ff}|b{#ff5555}|c{}`,
		"<gradient>e\u0301x":                   "e\u0301{#ffffff}|x{#000000}",
		`<gradient:red>a<gradient:red:blue:2>`: `<gradient:red>a<gradient:red:blue:2>{}`,
		`<rainbow>abc`:                         `a{#ff0000}|b{#00ff00}|c{#0000ff}`,
	} {
		require.Equal(t, want, describe(richtext.Markup(source)), source)
	}
	require.Equal(t, "#ffaa00", *richtext.Markup("<gold>a").Spans()[0].Color())
}

func TestAValueIsNeverReadAgain(t *testing.T) {
	const hostile = "<red>@everyone {price}"
	text := richtext.Fill("<green>{player} paid {price} {tip}", richtext.Values{
		"player": richtext.Literal(hostile), "price": richtext.Literal("5.00"),
	})
	require.Equal(t, hostile+" paid 5.00 {tip}{green}", describe(text))
	require.Equal(t, `<green>\<red>@everyone {price} paid 5.00 {tip}`, text.Source())
}

func TestAValueCannotCompleteATag(t *testing.T) {
	for _, c := range []struct{ template, value, want string }{
		{"<{v}>a", "red", "<red>a"},
		{"<color:{v}>a", "red", "<color:red>a"},
		{"<re{v}a", "d>", "<red>a"},
		{`\{v}`, "<red>a", `\<red>a`},
		{"{v}<id>", `\`, `\<id>`},
	} {
		text := richtext.Fill(c.template, richtext.Values{"v": richtext.Literal(c.value)})
		require.Equal(t, c.want+"{}", describe(text), c.template)
	}
}

func TestAStyledValueKeepsItsStylesToItself(t *testing.T) {
	for value, want := range map[string]string{
		"<aqua><b>Sword":  "Sword{aqua,b}| Options{yellow}",
		"<b>a<reset>b":    "a{yellow,b}|b Options{yellow}",
		"a</yellow>":      "a</yellow> Options{yellow}",
		"<red>{name} <gr": "{name} <gr{red}| Options{yellow}",
	} {
		require.Equal(t, want, describe(richtext.Fill("<yellow>{name} Options", richtext.Values{"name": richtext.Markup(value)})))
	}
	require.Equal(t, "a{red}|, b{}", describe(richtext.Join(richtext.Markup(", "), richtext.Markup("<red>a"), richtext.Markup("b"))))
}

func TestPlaceholdersAndTokensShareOnePass(t *testing.T) {
	text := richtext.Fill("5% off %left_{h}% {h} <font:x>%other%", richtext.Values{
		"%left_{h}%": richtext.Literal("{h}"), "h": richtext.Literal("%left_{h}%"),
	})
	require.Equal(t, "5% off {h} %left_{h}% <font:x>%other%", text.Source())
	require.Equal(t, `<a> {b} \ {c}`, richtext.Substitute(`<a> {a} {b} {c}`, map[string]string{"a": "{b}", "b": `\`}))
}

func TestATokenInATagsArgumentLeavesItATag(t *testing.T) {
	values := richtext.Values{
		"%shop:a:stock%": richtext.Literal("7"), "name": richtext.Markup("<gold>Rope"), "player": richtext.Literal(`'"><red>\`),
	}
	for template, want := range map[string]string{
		`<hover:show_text:'Stock: %shop:a:stock%'>a</hover>`: `<hover:show_text:'Stock: 7'>a</hover>`,
		`<hover:show_text:%shop:a:stock%>`:                   `<hover:show_text:'7'>`,
		`<hover:show_text:"<b>{name} {other}">`:              `<hover:show_text:"<b><gold>Rope</gold> {other}">`,
		`<hover:show_text:'It\'s {player}'>`:                 `<hover:show_text:'It\'s \'">\\<red>\\\\'>`,
		`<click:suggest_command:'/find {name}'>`:             `<click:suggest_command:'/find Rope'>`,
		`<insert:{player}>`:                                  `<insert:'\'"><red>\\'>`,
		`<lang:a.b:'50%':{name}>`:                            `<lang:a.b:'50%':'<gold>Rope</gold>'>`,
	} {
		filled := richtext.Fill(template, values)
		require.Equal(t, want, filled.Source())
		require.Equal(t, want, richtext.Fill("{text}", richtext.Values{"text": filled}).Source(), "it survives as a value too")
	}
}

func TestTerminal(t *testing.T) {
	text := richtext.Fill("<gold><b>a</b><#010203>{v}<reset>\n", richtext.Values{"v": richtext.Literal("\x1b[2J\r\u202e")})
	require.Equal(t, "a\ufffd[2J\ufffd\ufffd\n", text.Terminal(false))
	require.Equal(t, "\x1b[1;33ma\x1b[0m\x1b[38;2;1;2;3m\ufffd[2J\ufffd\ufffd\x1b[0m\n", text.Terminal(true))
}

func FuzzText(f *testing.F) {
	f.Add("<gradient:red:#00ff00:-0.5>a<b>", "<red>{v}\\", "</b><rainbow:!3>c<reset>")
	f.Add("<hover:'<", "'>", "\\")
	f.Fuzz(func(t *testing.T, before, value, after string) {
		template := before + "{v}" + after
		var joined strings.Builder
		for _, span := range richtext.Markup(template).Spans() {
			joined.WriteString(span.Text)
		}
		plain := richtext.Markup(template).Plain()
		require.Equal(t, plain, joined.String())
		require.Equal(t, value, richtext.Literal(value).Plain())

		for _, v := range []richtext.Text{richtext.Literal(value), richtext.Markup(value)} {
			filled := richtext.Fill(template, richtext.Values{"v": v})
			// A value in a tag's argument is quoted.
			if !strings.Contains(before, ":") && strings.Count(plain, "{v}") == strings.Count(template, "{v}") {
				require.Equal(t, strings.ReplaceAll(plain, "{v}", v.Plain()), filled.Plain())
			}
			require.NotContains(t, filled.Terminal(false), "\x1b")
		}
	})
}

// A draft comes back from storage as it went in, and whatever is stored reads as a draft that does too.
func FuzzUnpack(f *testing.F) {
	f.Add("<green>{amount} for {price}", "amount", `<red>"\`)
	f.Add(`{"template": "{a}", "values": {"a": null}}`, "", "\u2028")
	f.Fuzz(func(t *testing.T, stored, token, value string) {
		if !utf8.ValidString(stored) || !utf8.ValidString(token) || !utf8.ValidString(value) {
			t.Skip("content is always UTF-8")
		}
		draft := richtext.Draft{Template: stored, Values: richtext.Values{token: richtext.Literal(value)}}
		require.Equal(t, draft, richtext.Unpack(draft.Pack()))

		read := richtext.Unpack(stored)
		require.Equal(t, read.Text(), richtext.Unpack(read.Pack()).Text())
	})
}
