package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// localeValue is a flag that takes one language tag.
type localeValue struct{ model.Locale }

func localeFlag(cmd *cobra.Command, usage string) *localeValue {
	value := &localeValue{}
	cmd.Flags().Var(value, "locale", usage)
	return value
}

func (l *localeValue) Type() string   { return "tag" }
func (l *localeValue) String() string { return string(l.Locale) }

func (l *localeValue) Set(text string) (err error) {
	if l.Locale, err = locale.Parse(text); err != nil {
		return errors.New(withCode(err))
	}
	return nil
}

func (l *localeValue) orNull() *model.Locale {
	if l.Locale == "" {
		return nil
	}
	return &l.Locale
}

// localeList is a flag that takes language tags, separated by commas or one at a time.
type localeList struct{ locales *[]model.Locale }

func (l localeList) Type() string { return "tags" }

func (l localeList) String() string {
	var tags []string
	for _, tag := range *l.locales {
		tags = append(tags, string(tag))
	}
	return strings.Join(tags, ",")
}

func (l localeList) Set(text string) error {
	for tag := range strings.SplitSeq(text, ",") {
		parsed, err := locale.Parse(strings.TrimSpace(tag))
		if err != nil {
			return err
		}
		*l.locales = append(*l.locales, parsed)
	}
	return nil
}
