package model

import (
	"strconv"
	"time"
)

// WebhookFormat says what an endpoint is sent.
type WebhookFormat string

// The formats.
const (
	WebhookFormatJSON    WebhookFormat = "JSON"
	WebhookFormatDiscord WebhookFormat = "DISCORD"
)

// WebhookEventType says what an event announces.
type WebhookEventType string

// The types of event.
const (
	WebhookEventTypeTradeSettled   WebhookEventType = "TRADE_SETTLED"
	WebhookEventTypeTradeReversed  WebhookEventType = "TRADE_REVERSED"
	WebhookEventTypeReleaseCreated WebhookEventType = "RELEASE_CREATED"
	WebhookEventTypeWebhookTested  WebhookEventType = "WEBHOOK_TESTED"

	WebhookEventTypeTransactionApplied  WebhookEventType = "TRANSACTION_APPLIED"
	WebhookEventTypeTransactionReversed WebhookEventType = "TRANSACTION_REVERSED"
)

// Webhook is an endpoint that is told what happens in one world.
type Webhook struct {
	Sequence int64
	World
	// Key is what a shop's notificationWebhookId names.
	Key    string
	URL    string
	Format WebhookFormat
	Events []WebhookEventType
	// AllShops adds the trades of shops that do not name the webhook.
	AllShops bool
	// Locale is empty for the source language.
	Locale  Locale
	Enabled bool
	// Secret signs each call, and so does OldSecret until OldSecretUntil.
	Secret, OldSecret []byte
	OldSecretUntil    time.Time
	// PausedUntil is when the endpoint may be called again.
	PausedUntil time.Time
	CreatedAt   time.Time
}

// ID is the webhook's opaque id.
func (w *Webhook) ID() string { return NewID("Webhook", strconv.FormatInt(w.Sequence, 10)) }

// WebhookDeliveryStatus says how far a delivery has come.
type WebhookDeliveryStatus string

// The statuses.
const (
	WebhookDeliveryStatusPending   WebhookDeliveryStatus = "PENDING"
	WebhookDeliveryStatusDelivered WebhookDeliveryStatus = "DELIVERED"
	WebhookDeliveryStatusFailed    WebhookDeliveryStatus = "FAILED"
)

// WebhookDelivery is one event on its way to one webhook.
type WebhookDelivery struct {
	Sequence        int64
	WebhookSequence int64
	EventID         string
	EventType       WebhookEventType
	// Player is the key of the player whom the payload names, if any, so that erasure finds it.
	// It is empty for a transaction, which may name several.
	Player string
	// Payload is the event as JSON.
	Payload string
	Status  WebhookDeliveryStatus
	// Failures counts the attempts that failed since the last replay.
	Failures int
	// Attempts holds the latest ones, oldest first.
	Attempts []WebhookAttempt
	// NextAttemptAt is nil unless the delivery is pending.
	NextAttemptAt *time.Time
	CreatedAt     time.Time
}

// ID is the delivery's opaque id.
func (d *WebhookDelivery) ID() string {
	return NewID("WebhookDelivery", strconv.FormatInt(d.Sequence, 10))
}

// WebhookAttempt is one call to a webhook.
type WebhookAttempt struct {
	At           time.Time `json:"at"`
	Milliseconds int       `json:"milliseconds"`
	// HTTPStatus is nil if no answer came.
	HTTPStatus *int `json:"httpStatus,omitempty"`
	// Failure is nil if the endpoint accepted the event.
	Failure *string `json:"failure,omitempty"`
}
