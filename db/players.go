package db

import (
	"fmt"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type playerRecord struct {
	Setting     string `gorm:"primaryKey"`
	Channel     string `gorm:"primaryKey"`
	Player      string `gorm:"primaryKey"`
	DisplayName *string
}

func (playerRecord) TableName() string { return "players" }

// PlayerStore holds one row per player, which is that player's lock.
type PlayerStore struct{ *Session }

// Players returns the store of players.
func (s *Session) Players() PlayerStore { return PlayerStore{s} }

// PlayerLocks says what became of the players that a transaction asked to lock.
type PlayerLocks struct {
	// Created lists those who were new.
	Created []string
	// Busy holds those who were left out, because another transaction holds them.
	Busy map[string]bool
}

// Lock holds the players until the transaction ends, creating those that are
// new. It comes after the world's and the shop's lock, and only once, so that
// every transaction locks in one order.
func (s PlayerStore) Lock(world model.World, keys ...string) Queued[PlayerLocks] {
	var locks PlayerLocks
	// An update that matches nothing still locks the row, and neither returns it nor writes a new version of it.
	s.create(world, keys, "DO UPDATE SET display_name = excluded.display_name WHERE false", &locks)
	return queued(s.Session, &locks)
}

// LockIdle is Lock, but leaves out the players that another transaction holds, instead of waiting for them.
// It still waits for a transaction that has created or renamed one of them.
func (s PlayerStore) LockIdle(world model.World, keys ...string) Queued[PlayerLocks] {
	if !s.can.concurrentWrites {
		return s.Lock(world, keys...)
	}
	locks := PlayerLocks{Busy: make(map[string]bool, len(keys))}
	for _, key := range keys {
		locks.Busy[key] = true
	}
	s.create(world, keys, "DO NOTHING", &locks)
	const lock = "SELECT player FROM players WHERE setting = $1 AND channel = $2 AND player = %s FOR UPDATE SKIP LOCKED"
	s.queueForPlayers(func(row gorm.Rows) error {
		var key string
		err := row.Scan(&key)
		delete(locks.Busy, key)
		return err
	}, world, keys,
		"SELECT hit.player FROM "+s.can.elementsOf("$3")+" AS wanted, LATERAL ("+fmt.Sprintf(lock, "wanted.value")+") AS hit",
		fmt.Sprintf(lock, "$3"))
	return queued(s.Session, &locks)
}

// create inserts players in the order of their keys, and notes those that are new.
func (s PlayerStore) create(world model.World, keys []string, onConflict string, locks *PlayerLocks) {
	const insert = "INSERT INTO players (setting, channel, player) "
	ending := " ON CONFLICT (setting, channel, player) " + onConflict + " RETURNING player"
	// Without a WHERE, SQLite would read ON as the start of a join's condition.
	s.queueForPlayers(func(row gorm.Rows) error {
		var key string
		err := row.Scan(&key)
		locks.Created = append(locks.Created, key)
		return err
	}, world, keys, insert+"SELECT $1, $2, value FROM "+s.can.elementsOf("$3")+" WHERE true"+ending, insert+"VALUES ($1, $2, $3)"+ending)
}

// LockOwners takes the place of Lock in a transaction that relies on a shop's exclusive lock to change
// players' rows. That is enough unless the database is distributed: the coordinator can then release
// the shop before a worker has committed the rows. It leaves no new player behind. If it fails, so does the transaction.
func (s PlayerStore) LockOwners(world model.World, keys ...string) {
	if s.can.instantCommits || len(keys) == 0 {
		return
	}
	if locks, err := s.Lock(world, keys...).Get(); err == nil {
		s.Discard(world, locks.Created...)
	}
}

// Discard removes players that this transaction created, and stored nothing for.
func (s PlayerStore) Discard(world model.World, keys ...string) {
	if len(keys) > 0 {
		s.queueBuilt(nil, inWorld(s.build(), world).Where("player IN ?", keys).Delete(&playerRecord{}))
	}
}

// SetDisplayName names a player, who must be locked. Nil removes the name.
func (s PlayerStore) SetDisplayName(player model.Player, name *string) error {
	return ofPlayer(s.gorm.Model(&playerRecord{}), player).Update("display_name", name).Error
}

var displayNamesByPlayer = newProbe("players", "player, coalesce(display_name, '')", "player")

// DisplayNames returns the names of those players who have one.
func (s PlayerStore) DisplayNames(world model.World, keys ...string) Queued[map[string]string] {
	names := map[string]string{}
	displayNamesByPlayer.queue(s.Session, world, tuplesOfOne(keys), func(row gorm.Rows) error {
		var key, name string
		err := row.Scan(&key, &name)
		if name != "" {
			names[key] = name
		}
		return err
	})
	return queued(s.Session, &names)
}

func inWorld(query *gorm.DB, world model.World) *gorm.DB {
	return query.Where("setting = ? AND channel = ?", world.Setting, world.Channel)
}

func ofPlayer(query *gorm.DB, player model.Player) *gorm.DB {
	return inWorld(query, player.World).Where("player = ?", player.Key)
}
