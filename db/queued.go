package db

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// Queued is the result of statements that may not have been sent yet. To save round trips,
// queue all that a step needs, and only then ask for the results.
type Queued[T any] struct {
	pipeline *pipeline
	// trip is the round trip that brings the result, or 0 if the result is there.
	trip  int
	value *T
}

// Get returns the result. If its statements are still waiting, it sends them with all others that wait.
func (q Queued[T]) Get() (none T, err error) {
	if q.pipeline.trips < q.trip {
		_ = q.pipeline.send() // The error is returned below.
	}
	if q.pipeline.err != nil {
		return none, q.pipeline.err
	}
	return *q.value, nil
}

// queued returns the value that the statements queued so far fill in.
func queued[T any](s *Session, value *T) Queued[T] {
	result := Queued[T]{pipeline: s.pipeline, value: value}
	if len(s.pipeline.waiting) > 0 {
		result.trip = s.pipeline.trips + 1
	}
	return result
}

// queue adds a statement with parameters from $1 on. The function readRow, if not nil, is called for each row of the answer.
// If the statement fails, so do the session's later statements and its commit.
func (s *Session) queue(readRow func(gorm.Rows) error, sql string, args ...any) {
	if readRow == nil {
		s.pipeline.add(statement{sql: sql, args: args})
		return
	}
	s.pipeline.add(statement{sql, args, func(rows gorm.Rows) error {
		for rows.Next() {
			if err := readRow(rows); err != nil {
				return err
			}
		}
		return nil
	}})
}

// build returns a handle on which GORM builds a statement without running it, for queueBuilt.
func (s *Session) build() *gorm.DB {
	if s.builder == nil {
		s.builder = s.gorm.Session(&gorm.Session{DryRun: true, Logger: logger.Discard})
		s.builder.CreateBatchSize = 0
	}
	return s.builder
}

// queueBuilt is queue for a statement that was made from build.
func (s *Session) queueBuilt(readRow func(gorm.Rows) error, built *gorm.DB) {
	if built.Error != nil && s.pipeline.err == nil {
		s.pipeline.waiting, s.pipeline.err = nil, built.Error
	}
	s.queue(readRow, built.Statement.SQL.String(), built.Statement.Vars...)
}

// queueFindAll is findAll for a query that was made from build.
func queueFindAll[R, T any](s *Session, query *gorm.DB, convert func(*R) T) Queued[[]T] {
	var records []R
	var values []T
	built := query.Find(&records)
	s.pipeline.add(statement{built.Statement.SQL.String(), built.Statement.Vars, func(rows gorm.Rows) error {
		gorm.Scan(rows, built, 0)
		for i := range records {
			values = append(values, convert(&records[i]))
		}
		return built.Error
	}})
	return queued(s, &values)
}

// queueInsert is insert for a query that was made from build. The function readRow, if not nil, is given each row that is returned.
func queueInsert[T, R any](s *Session, query *gorm.DB, values []T, convert func(T) R, readRow func(gorm.Rows) error) {
	for some := range slices.Chunk(values, insertBatch) {
		records := make([]R, len(some))
		for i, value := range some {
			records[i] = convert(value)
		}
		s.queueBuilt(readRow, query.Session(&gorm.Session{}).Create(&records))
	}
}
