package rulesetview

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

// Field is a value that a player enters: a field of the sheet, or a column of a list.
type Field interface{ common() *FieldBase }

// FieldBase is what every type of field has.
type FieldBase struct {
	Term
	Section    *Term
	HideWhen   *HideWhen
	IsRequired bool
}

func (b *FieldBase) common() *FieldBase { return b }

// NumberField holds a number.
type NumberField struct {
	FieldBase
	Min, Max      float64
	IsInteger     bool
	DefaultNumber *float64
	SumOf         []string
}

// TextField holds free text.
type TextField struct {
	FieldBase
	MaxLength   int
	IsMultiline bool
	DefaultText *string
	Suggestions []*Option
}

// BooleanField holds true or false.
type BooleanField struct {
	FieldBase
	DefaultBoolean *bool
}

// DiceField holds a roll.
type DiceField struct {
	FieldBase
	DefaultDice, Example *string
}

// EnumField holds one of a list of values.
type EnumField struct {
	FieldBase
	DefaultOption *Option
	// DefaultSetBy is nil unless a layer named the default.
	DefaultSetBy *Layer

	options []*Option
}

// Option is a value as sheets store it, with the text that it is shown by.
type Option struct {
	Value, Label string
	RemovedBy    []*Layer
}

// IsRemoved reports whether the value is no longer offered.
func (o *Option) IsRemoved() bool { return len(o.RemovedBy) > 0 }

// Options lists the values that are offered, or all of them.
func (f *EnumField) Options(includeRemoved bool) []*Option {
	return where(f.options, func(o *Option) bool { return includeRemoved || !o.IsRemoved() })
}

// Option returns a value, removed or not, or nil.
func (f *EnumField) Option(value string) *Option { return optionWith(f.options, value) }

func optionWith(options []*Option, value string) *Option {
	return first(options, func(o *Option) bool { return o.Value == value })
}

// options labels the values of the array at an address.
func (v *View) options(at translation.Address, values []string, labels map[string]ruletext.Text) []*Option {
	return eachAt(at, values, func(at translation.Address, value string) *Option {
		if label := labels[value]; label.Source != "" {
			return &Option{Value: value, Label: v.Text(label)}
		}
		return &Option{Value: value, Label: v.value(at, value)}
	})
}

// Fields lists the sheet's fields.
func (l *Layout) Fields() []Field { return eachAt(l.address("fields"), l.layout.Fields, l.field) }

// Field returns one of the sheet's fields, or nil.
func (l *Layout) Field(key string) Field {
	if i := slices.IndexFunc(l.layout.Fields, func(f sheet.Field) bool { return f.ID == key }); i >= 0 {
		return l.field(l.address("fields").Item(i), l.layout.Fields[i])
	}
	return nil
}

// field is column for what layers can narrow.
func (l *Layout) field(at translation.Address, f sheet.Field) Field {
	field := l.column(at, f)
	if enum, ok := field.(*EnumField); ok {
		l.view.narrow(enum, &f)
	}
	return field
}

// column converts a field as it is written. Layers leave a column alone, even if a field has its key.
func (l *Layout) column(at translation.Address, f sheet.Field) Field {
	base := FieldBase{l.named(f.Named), l.section(f.Section), hideWhen(f.HideWhen), f.Required}
	switch f.Type {
	case sheet.Number:
		number, _ := f.Default.Float()
		return &NumberField{base, f.Min, f.Max, f.Integer, declared(f, number), f.Sum}
	case sheet.Boolean:
		return &BooleanField{base, declared(f, f.Default.IsTrue())}
	case sheet.Dice:
		return &DiceField{base, declared(f, f.Default.Str()), optional(f.Example)}
	case sheet.Enum:
		options := l.view.options(at.Child("values"), f.Values, f.ValueLabels)
		return &EnumField{FieldBase: base, DefaultOption: optionWith(options, f.Default.Str()), options: options}
	}
	suggestions := where(l.view.options(at.Child("suggestions"), f.Suggestions, nil), func(o *Option) bool { return o.Value != "" })
	return &TextField{base, f.MaxLength, f.Type == sheet.LongText, declared(f, f.Default.Str()), suggestions}
}

// columnOption returns a value of an enum column, or nil.
func (l *Layout) columnOption(listKey, columnKey, value string) *Option {
	for i, list := range l.layout.Lists {
		for j, column := range list.Columns {
			if list.ID == listKey && column.ID == columnKey && column.Type == sheet.Enum {
				at := l.address("lists").Item(i).Child("columns").Item(j).Child("values")
				return optionWith(l.view.options(at, column.Values, column.ValueLabels), value)
			}
		}
	}
	return nil
}

func declared[T any](field sheet.Field, preset T) *T {
	if field.Default == nil {
		return nil
	}
	return &preset
}

func (v *View) narrow(enum *EnumField, f *sheet.Field) {
	for position, option := range enum.options {
		option.RemovedBy = v.layersIn(v.layered.ValueRemovedBy(f.ID, position))
	}
	preset, by := v.layered.Default(f)
	enum.DefaultOption, enum.DefaultSetBy = enum.Option(preset), maybe(by, v.layer)
}
