package db

import "gorm.io/gorm/clause"

// valueRows binds as the rows of a VALUES list: (?,?),(?,?).
type valueRows [][]any

// Build implements clause.Expression.
func (rows valueRows) Build(builder clause.Builder) {
	for i, row := range rows {
		if i > 0 {
			_ = builder.WriteByte(',')
		}
		_ = builder.WriteByte('(')
		builder.AddVar(builder, row...)
		_ = builder.WriteByte(')')
	}
}
