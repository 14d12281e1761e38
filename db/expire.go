package db

import "gorm.io/gorm"

// deleteSome removes up to limit records that meet a condition, and counts them.
// Key lists the columns of their primary key. The condition is checked again on
// deleting, so that a row which another transaction has just renewed stays.
func deleteSome[R, V any](query *gorm.DB, key string, limit int, condition string, value V) (int, error) {
	some := query.Model(new(R)).Select(key).Where(condition, value).Limit(limit)
	deleted := query.Where("("+key+") IN (?)", some).Where(condition, value).Delete(new(R))
	return int(deleted.RowsAffected), deleted.Error
}
