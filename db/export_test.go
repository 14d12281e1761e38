package db

import "gorm.io/gorm"

var Records = records

func (d *DB) Gorm() *gorm.DB { return d.reader }

func (s *Session) Gorm() *gorm.DB { return s.gorm }
