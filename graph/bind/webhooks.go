package bind

import "github.com/lorekeep/lorekeep/model"

// Pages of webhooks and of their deliveries.
type (
	WebhookConnection         = Connection[*model.Webhook]
	WebhookEdge               = Edge[*model.Webhook]
	WebhookDeliveryConnection = Connection[*model.WebhookDelivery]
	WebhookDeliveryEdge       = Edge[*model.WebhookDelivery]
)
