package db

import "gorm.io/gorm"

var Records = records

func (d *DB) Gorm() *gorm.DB { return d.reader }
