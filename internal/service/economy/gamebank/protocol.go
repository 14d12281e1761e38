package gamebank

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/signature"
	"github.com/lorekeep/lorekeep/internal/rules/economy/gamecurrency"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

// DefaultTimeout is short, because a player is waiting for the call.
const DefaultTimeout = 5 * time.Second

const maxAnswerBytes = 16 << 10

var (
	// ErrUnreadable means that the game answered, but with no balance that can be read.
	ErrUnreadable = errors.New("the balance is unreadable")
	errNoEndpoint = errors.New("this channel has no currency endpoint")
)

// request is a published format: add to it, never remove.
type request struct {
	Type     string `json:"type"`
	Setting  string `json:"setting"`
	Channel  string `json:"channel"`
	Shop     string `json:"shop"`
	Player   string `json:"player"`
	Currency string `json:"currency"`

	Placeholder string `json:"placeholder,omitempty"`

	IdempotencyKey string `json:"idempotencyKey,omitempty"`
	Amount         string `json:"amount,omitempty"`
	Command        string `json:"command,omitempty"`
}

// Balance asks what a player has in a shop's currency.
func (s *Service) Balance(ctx context.Context, player model.Player, in *shop.Shop) (model.Money, error) {
	if err := gamecurrency.CheckPlayer(player.Key); err != nil {
		return 0, err
	}
	answer, err := s.call(ctx, "bal_"+strings.ToLower(rand.Text()), request{
		Type: "balance", Setting: player.Setting, Channel: player.Channel, Shop: in.Key, Player: player.Key,
		Currency: in.Currency.Key, Placeholder: in.Currency.BalancePlaceholder,
	})
	if err != nil {
		return 0, err
	}
	balance, err := readBalance(answer.Get("balance"))
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return gamecurrency.Funds(balance), nil
}

// readBalance takes a JSON number as it stands: read as display text, 1.234 would be a thousand times more.
func readBalance(value *jsondoc.Value) (decimal.Decimal, error) {
	if value.Is(jsondoc.String) {
		return gamecurrency.ParseBalance(value.Text)
	}
	if value.Is(jsondoc.Number) {
		if number, err := decimal.NewFromString(value.Text); err == nil && max(number.Exponent(), -number.Exponent()) <= 400 {
			return number, nil
		}
	}
	return decimal.Zero, errors.New(`the answer needs a text or a number under "balance"`)
}

// Transfer asks for a trade's debit or credit, and reports whether the game
// applied it or refused for good. After an error it is unknown whether the game applied it.
func (s *Service) Transfer(ctx context.Context, trade *model.PendingTrade) (applied bool, err error) {
	asked := request{
		Type: "debit", Setting: trade.World.Setting, Channel: trade.World.Channel, Shop: trade.Shop, Player: trade.Player,
		Currency: trade.Currency, IdempotencyKey: trade.Key, Amount: trade.Total.String(), Command: trade.Command,
	}
	if trade.Side == model.Sell {
		asked.Type = "credit"
	}
	answer, err := s.call(ctx, trade.Key, asked)
	if err != nil {
		return false, err
	}
	status := answer.Get("status").Str()
	if status != "applied" && status != "refused" {
		return false, fmt.Errorf(`the answer's "status" is %.40q, and must be "applied" or "refused"`, status)
	}
	return status == "applied", nil
}

// call trusts only a 200 with JSON: any other answer may be a proxy's, which
// cannot know what the game did.
func (s *Service) call(ctx context.Context, id string, asked request) (*jsondoc.Value, error) {
	endpoint, err := db.Query(ctx, s.database, func(tx *db.Session) (*model.CurrencyEndpoint, error) {
		return tx.CurrencyEndpoints().Of(model.World{Setting: asked.Setting, Channel: asked.Channel})
	})
	if err != nil {
		return nil, &model.Error{Code: model.Unavailable, Message: "the currency endpoint could not be looked up; try again", Cause: err}
	}
	if endpoint == nil {
		return nil, errNoEndpoint
	}
	body, err := json.Marshal(asked)
	if err != nil {
		return nil, err
	}
	message := outbound.Message{ID: id, At: s.now(), Body: body, Secrets: []signature.Secret{endpoint.Secret}}
	response, err := s.client.PostSigned(ctx, endpoint.URL, message, outbound.Bounds{Timeout: s.timeout, MaxBytes: maxAnswerBytes})
	if err != nil {
		return nil, err
	}
	answer, err := jsondoc.ParseFile(response.Body)
	if err != nil || response.Status != http.StatusOK {
		return nil, fmt.Errorf("%s; only 200 with JSON counts", response.Summary())
	}
	return answer, nil
}
