package rulesetview

import (
	"cmp"

	"github.com/lorekeep/lorekeep/internal/rules/sheet"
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

func (v *View) options(values []string, labels map[string]string) []*Option {
	return each(values, func(value string) *Option { return &Option{Value: value, Label: v.Text(cmp.Or(labels[value], value))} })
}

// Fields lists the sheet's fields.
func (l *Layout) Fields() []Field {
	return each(l.layout.Fields, func(field sheet.Field) Field { return l.field(&field, true) })
}

// Field returns one of the sheet's fields, or nil.
func (l *Layout) Field(key string) Field {
	if field := l.layout.Field(key); field != nil {
		return l.field(field, true)
	}
	return nil
}

// field converts a field or a column. Layers narrow only fields, even if a column has the same key.
func (l *Layout) field(f *sheet.Field, layered bool) Field {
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
		return l.enum(base, f, layered)
	}
	return &TextField{base, f.MaxLength, f.Type == sheet.LongText, declared(f, f.Default.Str()), l.view.options(f.Suggestions, nil)}
}

func declared[T any](field *sheet.Field, preset T) *T {
	if field.Default == nil {
		return nil
	}
	return &preset
}

func (l *Layout) enum(base FieldBase, f *sheet.Field, layered bool) *EnumField {
	v := l.view
	enum := &EnumField{FieldBase: base, options: v.options(f.Values, f.ValueLabels)}
	if !layered {
		enum.DefaultOption = enum.Option(f.Default.Str())
		return enum
	}
	for position, option := range enum.options {
		option.RemovedBy = v.layersIn(v.layered.ValueRemovedBy(f.ID, position))
	}
	preset, by := v.layered.Default(f)
	enum.DefaultOption, enum.DefaultSetBy = enum.Option(preset), maybe(by, v.layer)
	return enum
}
