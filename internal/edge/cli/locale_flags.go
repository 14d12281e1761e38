package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// LocaleValue is a flag that takes one language tag.
type LocaleValue struct{ model.Locale }

// LocaleFlag gives a command --locale.
func LocaleFlag(cmd *cobra.Command, usage string) *LocaleValue {
	value := &LocaleValue{}
	cmd.Flags().Var(value, "locale", usage)
	return value
}

// Type implements pflag.Value.
func (l *LocaleValue) Type() string { return "tag" }

// String implements pflag.Value.
func (l *LocaleValue) String() string { return string(l.Locale) }

// Set implements pflag.Value.
func (l *LocaleValue) Set(text string) (err error) {
	l.Locale, err = locale.Parse(text)
	if err != nil {
		return errors.New(WithCode(err))
	}
	return nil
}

// OrNull returns nil if the flag was not given.
func (l *LocaleValue) OrNull() *model.Locale {
	if l.Locale == "" {
		return nil
	}
	return &l.Locale
}

// LocaleList is a flag that takes language tags, separated by commas or one at a time.
type LocaleList struct{ Locales *[]model.Locale }

// Type implements pflag.Value.
func (l LocaleList) Type() string { return "tags" }

// String implements pflag.Value.
func (l LocaleList) String() string {
	var tags []string
	for _, tag := range *l.Locales {
		tags = append(tags, string(tag))
	}
	return strings.Join(tags, ",")
}

// Set implements pflag.Value.
func (l LocaleList) Set(text string) error {
	for tag := range strings.SplitSeq(text, ",") {
		parsed, err := locale.Parse(strings.TrimSpace(tag))
		if err != nil {
			return err
		}
		*l.Locales = append(*l.Locales, parsed)
	}
	return nil
}
