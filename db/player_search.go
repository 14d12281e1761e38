package db

import (
	"math"
	"strings"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/model"
)

// Neither database can fold text as a search does, except for plain ASCII, where folding is lower().
// So the database judges the players whose key and name are plain, and the others are judged here.
const (
	// On PostgreSQL this has the key's collation, "C", so lower() does not depend on the server's locale.
	searchedText = "(player || ' ' || coalesce(display_name, ''))"

	// maxSearchWords bounds the conditions of one statement.
	maxSearchWords = 32
	// searchBatch is how many players are read at a time to be judged here.
	searchBatch = 1000
)

var likeEscaper = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

// List returns a world's players in order of key, starting past after. A search
// keeps those who have each of its words in their key or name.
func (s PlayerStore) List(world model.World, text, after string, limit int) ([]*model.Player, error) {
	query, candidates := search.Parse(text), s.of(world)
	if query.IsEmpty() {
		return findAll(candidates.Where("player > ?", after).Order("player").Limit(limit), (*playerRecord).player)
	}
	var players []*model.Player
	err := eachMatch(candidates.Where(s.havingWords(query).Or(s.notPlain())), query, after, limit, func(r *playerRecord) {
		players = append(players, r.player())
	})
	return players, err
}

// Count counts what List pages through.
func (s PlayerStore) Count(world model.World, text string) (total int, err error) {
	query, candidates := search.Parse(text), s.of(world)
	switch {
	case query.IsEmpty():
		return count(candidates)
	case len(query.Words()) > maxSearchWords:
		candidates = candidates.Where(s.havingWords(query).Or(s.notPlain()))
	default:
		total, err = count(s.of(world).Where(s.havingWords(query)).Where("NOT (" + s.notPlain() + ")"))
		if err != nil {
			return 0, err
		}
		candidates = candidates.Where(s.notPlain())
	}
	err = eachMatch(candidates, query, "", math.MaxInt, func(*playerRecord) { total++ })
	return total, err
}

func (r *playerRecord) player() *model.Player {
	return &model.Player{World: model.World{Setting: r.Setting, Channel: r.Channel}, Key: r.Player}
}

func (s PlayerStore) of(world model.World) *gorm.DB {
	return inWorld(s.gorm.Model(&playerRecord{}), world)
}

func (s PlayerStore) notPlain() string {
	return searchedText + s.can.pick(" ~ '[^ -~]'", " GLOB '*[^ -~]*'")
}

// havingWords is the condition for a player whose texts are plain. It tests no more than maxSearchWords.
func (s PlayerStore) havingWords(query search.Query) *gorm.DB {
	condition, words := s.gorm, query.Words()
	for _, word := range words[:min(len(words), maxSearchWords)] {
		condition = condition.Where("lower"+searchedText+" LIKE ? ESCAPE '!'", "%"+likeEscaper.Replace(word)+"%")
	}
	return condition
}

// eachMatch visits up to limit of the candidates that match, in order of key, starting past after.
func eachMatch(candidates *gorm.DB, query search.Query, after string, limit int, visit func(*playerRecord)) error {
	candidates = candidates.Session(&gorm.Session{})
	for {
		var batch []playerRecord
		if err := candidates.Where("player > ?", after).Order("player").Limit(searchBatch).Find(&batch).Error; err != nil {
			return err
		}
		for i := 0; i < len(batch) && limit > 0; i++ {
			if query.Matches(batch[i].Player + " " + zeroIfNull(batch[i].DisplayName)) {
				visit(&batch[i])
				limit--
			}
		}
		if limit == 0 || len(batch) < searchBatch {
			return nil
		}
		after = batch[searchBatch-1].Player
	}
}
